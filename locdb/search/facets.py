"""Facets. Each count is the total of the search that choosing the value leads to."""

from dataclasses import replace
from typing import Any, NamedTuple

from locdb.catalogue.models import Release, Taxon
from locdb.search import backends
from locdb.search.holdings import per_release
from locdb.search.query import Search, as_parameter
from locdb.search.spelling import mended
from predictors.compartments import COMPARTMENTS

ORGANISMS = 12  # those with most hits

_CHOICES: dict[str, dict[Any, str]] = {
    "compartment": {(slug,): each.name for slug, each in COMPARTMENTS.items()},
    "min_ri": {10: "10"} | {index: f"{index} or more" for index in range(9, 0, -1)},
    "evidence": {
        "predicted": "Predicted",
        "curated": "Curated",
        "experimental": "Experimental",
        "any": "Any",
    },
    "multiple": {True: "Several compartments", False: "One at most"},
}


class Facet(NamedTuple):
    value: str
    label: str
    count: int  # type: ignore[assignment]
    selected: bool


def facets(release: Release, search: Search) -> dict[str, list[Facet]]:
    """By parameter. A value without hits is left out, unless it is selected."""
    return {name: list(values) for name, values in _facets(release, mended(release, search)).items()}


@per_release(256)
def _facets(release: Release, search: Search) -> dict[str, list[Facet]]:
    choices = [(name, value, label) for name, values in _CHOICES.items() for value, label in values.items()]
    conditions = tuple(replace(search, **{name: value}).condition for name, value, _ in choices)
    found: dict[str, list[Facet]] = {name: [] for name in _CHOICES}
    for (name, value, label), count in zip(choices, backends.counts(release, conditions), strict=True):
        selected = value[0] in search.compartment if name == "compartment" else value == getattr(search, name)
        if count or selected:
            found[name].append(Facet(as_parameter(value), label, count, selected))
    return found | {"taxon": _organisms(release, search)}


def _organisms(release: Release, search: Search) -> list[Facet]:
    # Under a whole clade the choice is among its members; beside one organism it is among the others.
    with_children = Taxon.objects.filter(parent_id__in=search.taxon).exists() if search.taxon else False
    among = search if with_children else replace(search, taxon=())
    counts = dict(backends.organisms(release, among.condition, ORGANISMS))
    taxa = [*counts, *search.taxon]
    names = dict(Taxon.objects.filter(pk__in=taxa).values_list("pk", "name"))
    parents = set(Taxon.objects.filter(parent_id__in=taxa).values_list("parent_id", flat=True))
    for taxon in taxa:
        if taxon in parents or taxon not in counts:
            counts[taxon] = backends.total(release, replace(search, taxon=(taxon,)).condition)
    ranked = sorted(counts.items(), key=lambda pair: (-pair[1], pair[0]))
    return [
        Facet(str(taxon), names.get(taxon, f"Taxon {taxon}"), n, taxon in search.taxon) for taxon, n in ranked
    ]
