"""The forms of the list pages, and the fields that the pages of jobs share with them."""

from typing import Any

from django import forms

from locdb.catalogue.models import Release
from locdb.pages.templatetags.names import species

MOST_CHOICES = 300  # a release with more proteomes has their ids typed


def text_area(label: str, hint: str = "", rows: int = 8) -> forms.CharField:
    widget = forms.Textarea({"rows": rows, "spellcheck": "false", "autocapitalize": "off"})
    return forms.CharField(label=label, help_text=hint, widget=widget, required=False, strip=False)


def upload(hint: str = "") -> forms.FileField:
    return forms.FileField(label="Or a file", help_text=hint, required=False)


def taxon_field(hint: str) -> forms.IntegerField:
    return forms.IntegerField(
        label="Or an NCBI taxon id", help_text=hint, min_value=1, max_value=2**31 - 1, required=False
    )


def pasted_or_uploaded(form: forms.Form, text: str, file: str, missing: str = "") -> None:
    """Leaves whichever was given under the name of the text."""
    if text in form.errors or file in form.errors:
        return
    given = form.cleaned_data
    has_text = bool(given[text].strip())
    if has_text and given[file]:
        form.add_error(text, "There is both text and a file. Clear the text, or send it alone.")
    elif missing and not has_text and not given[file]:
        form.add_error(text, missing)
    else:
        given[text] = given[text] if has_text else given[file]


class ScopeForm(forms.Form):
    proteome = forms.CharField(label="Proteome id", required=False)
    taxon = taxon_field("Its descendants count too.")

    def __init__(self, release: Release, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if release.proteome_count <= MOST_CHOICES:
            builds = release.builds.order_by("organism", "proteome").values_list("proteome", "organism")
            choices = [(proteome, f"{species(organism)} ({proteome})") for proteome, organism in builds]
            self.fields["proteome"].label = "Organism"
            self.fields["proteome"].widget = forms.Select(choices=[("", "Any"), *choices])


class ListForm(ScopeForm):
    ids = text_area(
        "Identifiers",
        "One on each line, or separated by commas or spaces. Cells from a spreadsheet work too.",
    )
    file = upload("Text, CSV, TSV or xlsx.")
    background = text_area("Background identifiers", "Such as every protein that the experiment detected.", 4)
    background_file = upload()

    def clean(self) -> None:
        pasted_or_uploaded(self, "ids", "file", "Paste some identifiers, or choose a file.")
        pasted_or_uploaded(self, "background", "background_file")


class OptionsForm(ScopeForm):
    """Its values are read as those of a search are, so it only draws them."""

    column = forms.ChoiceField(label="Column of identifiers", required=False)
    evidence = forms.ChoiceField(
        label="Locations",
        choices=[
            ("predicted", "Predicted"),
            ("curated", "Curated"),
            ("experimental", "Experimental"),
            ("any", "Any of these"),
        ],
        required=False,
    )
    min_ri = forms.ChoiceField(
        label="Reliability index",
        choices=[("", "Any"), *((index, f"{index} or more") for index in range(10, 1, -1))],
        required=False,
    )
