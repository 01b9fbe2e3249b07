"""The state of a list of proteins, and the links that change it. Each state is a URL."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from django.http import HttpRequest

from locdb.catalogue.models import Release
from locdb.pages.reading import page_url
from locdb.search.facets import Facet
from locdb.search.ordering import SORTS
from locdb.search.query import Search
from predictors.compartments import COMPARTMENTS, with_parents

# The names are those of the API's `fields`.
COLUMNS = {
    "accession": "Accession",
    "entry_name": "Entry name",
    "gene": "Gene",
    "name": "Protein",
    "organism": "Organism",
    "proteome": "Proteome",
    "length": "Length",
    "locations": "Predicted",
    "reliability_index": "Reliability",
    "expected_accuracy": "Expected accuracy",
    "subnuclear_locations": "In the nucleus",
    "basis": "Basis",
    "in_training_set": "Training set",
    "curated_locations": "Curated",
    "experimental_locations": "Experimental",
}
NUMBERS = ("length", "reliability_index", "expected_accuracy")
FACETS = {
    "taxon": "Organism",
    "compartment": "Compartment",
    "min_ri": "Reliability",
    "evidence": "Evidence",
    "multiple": "Locations",
}
SIZES = ("25", "100", "500")
DOWNLOADS = ("tsv", "csv", "json", "fasta")


class Link(NamedTuple):
    text: str
    url: str
    current: bool = False


def page_size(request: HttpRequest) -> str:
    return size if (size := request.GET.get("size", "")) in SIZES else SIZES[0]


class Listing:
    def __init__(self, request: HttpRequest, release: Release, search: Search) -> None:
        self.request, self.release, self.search = request, release, search
        asked = {name for each in request.GET.getlist("columns") for name in each.split(",")} & set(COLUMNS)
        shown = asked or _default_columns(search)
        self.columns = [name for name in COLUMNS if name in shown or name == "accession"]
        self.fields = ",".join(self.columns) if asked else None
        self.size = page_size(request)

    def state(self) -> dict[str, str]:
        """All but the cursor, since any change starts again from the first page."""
        state = self.search.params() | {
            "columns": self.fields,
            "size": None if self.size == SIZES[0] else self.size,
            "release": self.request.GET.get("release"),
        }
        return {name: value for name, value in state.items() if value}

    def url(self, **changes: object) -> str:
        return page_url(self.request, "search", **self.state() | changes)

    def api_url(self, route: str = "proteins", **extra: str) -> str:
        query = self.search.params() | {"fields": self.fields} | extra
        return self.request.build_absolute_uri(page_url(self.request, f"api:{route}", **query))

    def stream_url(self) -> str:
        return self.api_url("proteins-stream", format="tsv")

    def downloads(self) -> list[Link]:
        """These name the release, so that the file holds what the page showed."""
        return [
            Link(name.upper(), self.api_url("proteins-stream", format=name, release=self.release.name))
            for name in DOWNLOADS
        ]

    def sizes(self) -> list[Link]:
        return [Link(size, self.url(size=size), size == self.size) for size in SIZES]

    def column_choices(self) -> list[tuple[str, str, bool]]:
        return [(name, heading, name in self.columns) for name, heading in COLUMNS.items()]

    def headings(self) -> list[dict[str, Any]]:
        """A first click puts the highest numbers, or the start of the alphabet, on top."""
        headings = []
        for name in self.columns:
            up = "location" if name == "locations" else name
            down = f"-{up}"
            first, second = (down, up) if name in NUMBERS else (up, down)
            headings.append(
                {
                    "text": COLUMNS[name],
                    "is_number": name in NUMBERS and name != "reliability_index",
                    "order": {up: "ascending", down: "descending"}.get(self.search.sort),
                    "url": up in SORTS and self.url(sort=second if self.search.sort == first else first),
                }
            )
        return headings

    def facets(self, counted: Mapping[str, Sequence[Facet]]) -> dict[str, list[dict[str, Any]]]:
        """A click sets a facet's value, and a second click clears it."""
        return {
            title: [
                {
                    "facet": each,
                    "slug": each.value if name == "compartment" else "",
                    "is_child": name == "compartment" and COMPARTMENTS[each.value].parent,
                    "url": self.url(**{name: None if each.selected else each.value}),
                }
                for each in counted[name]
                if each.selected or self._offers(name, each.value)
            ]
            for name, title in FACETS.items()
            if counted.get(name)
        }

    def _offers(self, name: str, value: str) -> bool:
        """Keeps the facets short. Once a compartment is chosen, only its own family is unfolded."""
        if name == "compartment" and (parent := COMPARTMENTS[value].parent) and self.search.compartment:
            return parent in with_parents(self.search.compartment)
        return name != "min_ri" or value in ("10", "9", "8", "6")

    def filters(self, taxon_names: Mapping[int, str]) -> list[Link]:
        """The filters in force, each with the link that lifts it."""
        search = self.search
        texts = {
            "compartment": " or ".join(COMPARTMENTS[slug].name for slug in search.compartment),
            "taxon": " or ".join(taxon_names.get(taxon, f"Taxon {taxon}") for taxon in search.taxon),
            "proteome": " or ".join(search.proteome),
            "min_ri": f"Reliability {search.min_ri} or more",
            "evidence": f"{search.evidence.capitalize()} evidence",
            "multiple": "Several locations" if search.multiple else "One location",
        }
        return [
            Link(text, self.url(**{name: None})) for name, text in texts.items() if name in search.params()
        ]


def _default_columns(search: Search) -> set[str]:
    """A list shows the locations that it was selected by."""
    sought = f"{' '.join(search.compartment)} evidence:{search.evidence} {search.q}".lower()
    columns = {"gene", "name", "organism", "locations", "reliability_index"}
    if "nucle" in sought or "chromatin" in sought or "pml-body" in sought:
        columns.add("subnuclear_locations")
    if "evidence:experimental" in sought:
        columns.add("experimental_locations")
    if "evidence:curated" in sought or "evidence:any" in sought:
        columns.add("curated_locations")
    return columns - {"organism"} if len(search.proteome) == 1 else columns
