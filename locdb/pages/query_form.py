"""The advanced search: a form that writes a query."""

import re
from typing import Any

from django import forms

from locdb.pages.wording import BASES
from predictors.compartments import COMPARTMENTS

ANY = [("", "Any")]
PLACES = [(slug, each.name) for slug, each in COMPARTMENTS.items()]


def _text(label: str, hint: str) -> forms.CharField:
    return forms.CharField(label=label, help_text=hint, required=False, max_length=1000)


def _choice(label: str, choices: list[tuple[str, str]]) -> forms.ChoiceField:
    return forms.ChoiceField(label=label, choices=choices, required=False)


def _length(label: str) -> forms.IntegerField:
    return forms.IntegerField(label=label, min_value=1, max_value=100_000, required=False)


class QueryForm(forms.Form):
    """A field that is named as in the query language writes a term of that name."""

    gene = _text("Genes", "One or several, such as TP53 or RPL*")
    name = _text("Protein name", "A word or a phrase, such as RNA polymerase")
    organism = _text("Organism", "Words of its name, or a taxon id such as 4751")
    go = _text("GO term", "An id, or words of its name")
    compartment = forms.MultipleChoiceField(
        label="Compartments", choices=PLACES, widget=forms.CheckboxSelectMultiple, required=False
    )
    join = _choice("In", [("", "Any of those ticked"), ("AND", "All of those ticked")])
    excluded = _choice("But not in", [("", "No exclusion"), *PLACES])
    evidence = _choice(
        "Evidence",
        [
            ("", "Predicted"),
            ("curated", "Curated"),
            ("experimental", "Experimental"),
            ("any", "Any of these"),
        ],
    )
    ri = _choice("Reliability index", ANY + [(str(index), f"{index} or more") for index in range(10, 1, -1)])
    multiple = _choice("Predicted locations", [*ANY, ("false", "One"), ("true", "Several")])
    basis = _choice("Basis", ANY + [(basis, words[0]) for basis, words in BASES.items()])
    in_training_set = _choice("In the training set", [*ANY, ("false", "No"), ("true", "Yes")])
    reviewed = _choice("Reviewed by UniProt", [*ANY, ("true", "Yes"), ("false", "No")])
    shortest = _length("Length at least")
    longest = _length("Length at most")

    def clean(self) -> dict[str, Any]:
        given = self.cleaned_data
        if given.get("shortest") and given.get("longest") and given["shortest"] > given["longest"]:
            self.add_error("longest", "This is below the least length.")
        return given

    def query(self) -> str:
        given = self.cleaned_data
        organism = "taxon" if given["organism"].isdecimal() else "organism"
        lengths = f"[{given['shortest'] or '*'} TO {given['longest'] or '*'}]"
        terms = [
            _joined("gene", re.findall(r"[^\s,;]+", given["gene"]), "OR"),
            _term("name", given["name"]),
            _term(organism, given["organism"]),
            _term("go", given["go"]),
            _joined("compartment", given["compartment"], given["join"] or "OR"),
            given["ri"] and f"ri:[{given['ri']} TO *]",
            *(
                _term(name, given[name])
                for name in ("evidence", "multiple", "basis", "in_training_set", "reviewed")
            ),
            f"length:{lengths}" if lengths != "[* TO *]" else "",
            given["excluded"] and f"NOT compartment:{given['excluded']}",
        ]
        return " AND ".join(filter(None, terms))


def _term(field: str, value: str) -> str:
    """What the user typed stays a value, whatever it holds."""
    if value and (not re.fullmatch(r"[\w*?][\w*?.-]*", value) or value.upper() in ("AND", "OR", "NOT", "TO")):
        value = '"' + re.sub(r'([\\"“”„])', r"\\\1", value) + '"'
    return value and f"{field}:{value}"


def _joined(field: str, values: list[str], operator: str) -> str:
    text = f" {operator} ".join(_term(field, value) for value in values)
    return f"({text})" if len(values) > 1 else text
