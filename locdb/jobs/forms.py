"""The forms that take sequences."""

from typing import Any

from django import forms
from django.conf import settings

from loaders.taxonomy import Taxonomy
from locdb.catalogue.models import Release
from locdb.jobs.methods import default_method, offered
from locdb.lists.forms import MOST_CHOICES, ScopeForm, pasted_or_uploaded, taxon_field, text_area, upload
from locdb.pages.templatetags.names import species

# A prediction knows only the kind of cell, so a clade serves for all its organisms.
CLADES = [
    (33208, "An animal"),
    (4751, "A fungus"),
    (33090, "A plant or green alga"),
    (2759, "Another eukaryote"),
    (1224, "A Gram-negative bacterium"),
    (91061, "A Gram-positive bacterium"),
    (2, "Another bacterium"),
    (2157, "An archaeon"),
]


class SequencesForm(forms.Form):
    sequences = text_area("Sequences", "FASTA, or one sequence with no header.")
    file = upload("FASTA, gzipped or not.")

    def clean(self) -> None:
        pasted_or_uploaded(self, "sequences", "file", "Paste a sequence, or choose a file.")


class PredictForm(SequencesForm):
    organism = forms.TypedChoiceField(label="Organism", coerce=int, empty_value=None, required=False)
    taxon = taxon_field("Any species or clade.")
    method = forms.ChoiceField(label="Method", required=False)
    email = forms.EmailField(
        label="Email (optional)", help_text="For the link, when the job ends.", required=False
    )

    def __init__(self, release: Release | None, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        builds: Any = (
            release.builds.order_by("organism").values_list("taxon_id", "organism") if release else []
        )
        known = {taxon: species(name) for taxon, name in builds[:MOST_CHOICES] if taxon in Taxonomy.bundled()}
        fields: dict[str, Any] = self.fields
        fields["organism"].choices = [("", "As the headers say"), *known.items(), *CLADES]
        fields["method"].choices = [(name, name) for name in offered()]
        fields["method"].initial = default_method()
        if not settings.SENDS_MAIL:
            del fields["email"]

    def clean(self) -> None:
        super().clean()
        chosen = {self.cleaned_data.get("organism"), self.cleaned_data.get("taxon")} - {None}
        if len(chosen) > 1:
            self.add_error("taxon", "Choose an organism or give a taxon id, but not both.")
        elif chosen:
            self.cleaned_data["taxon"] = chosen.pop()


class SimilarForm(SequencesForm, ScopeForm):
    size = forms.TypedChoiceField(
        label="Hits for each sequence",
        choices=[(n, n) for n in (50, 250, 1000)],
        coerce=int,
        empty_value=50,  # type: ignore[arg-type]  # the stub allows only text
        required=False,
    )
