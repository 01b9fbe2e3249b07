"""The parameters and headers of the routes. A route refuses a parameter that it does not list."""

from collections.abc import Sequence
from typing import Any

from drf_spectacular.utils import OpenApiParameter

from locdb.api import rows
from locdb.search import fields
from locdb.search.locations import CHANNELS
from locdb.search.ordering import SORTS
from locdb.search.parser import MAX_LENGTH
from predictors.compartments import COMPARTMENTS

DEFAULT_SIZE, MAX_SIZE = 25, 5000


def _one(name: str, description: str, type: str = "string", **schema: Any) -> OpenApiParameter:
    return OpenApiParameter(name, {"type": type, **schema}, description=description)


def _several(name: str, description: str, type: str = "string", **schema: Any) -> OpenApiParameter:
    array = {"type": "array", "items": {"type": type, **schema}}
    return OpenApiParameter(name, array, description=description, style="form", explode=False)


def _header(name: str, type: type, description: str) -> OpenApiParameter:
    return OpenApiParameter(name, type, OpenApiParameter.HEADER, description=description, response=[200])


def format_of(formats: Sequence[str]) -> OpenApiParameter:
    return _one("format", "Errors are JSON in every format.", enum=list(formats), default=formats[0])


_SYNTAX = "Words, or fields joined by AND, OR and NOT: " + ", ".join(
    f"`{f.example}`" for f in fields.FIELDS.values()
)

TAXON = _several(
    "taxon", "NCBI taxon ids, with their descendants.", "integer", minimum=0, maximum=fields.LARGEST
)
PROTEOME = _several("proteome", "Proteome ids.")
MIN_RI = _one(
    "min_ri", "Of the compartment's call, or else the first call.", "integer", minimum=1, maximum=10
)
FILTERS = (
    _one("q", _SYNTAX, maxLength=MAX_LENGTH),
    _several("compartment", "Any of these, or a compartment inside one.", enum=list(COMPARTMENTS)),
    TAXON,
    PROTEOME,
    MIN_RI,
    _one("evidence", "What places a protein in the compartment.", enum=list(CHANNELS), default="predicted"),
    _one("multiple", "Predicted in several compartments.", "boolean"),
    _one("sort", "By default relevance if `q` has words, else proteome. A minus reverses.", enum=list(SORTS)),
)
FIELDS = _several("fields", "The columns, in order. FASTA has its own.", enum=list(rows.FIELDS))
SIZE = _one("size", "Proteins on a page.", "integer", minimum=1, maximum=MAX_SIZE, default=DEFAULT_SIZE)
CURSOR = _one("cursor", "From `next` or `previous`. It keeps to its release when another is published.")
RELEASE = _one("release", "A release's name. By default the published one.")
ONE_PROTEOME = _one("proteome", "Chooses among proteomes that share the accession.")
ACCESSION = OpenApiParameter(
    "accession",
    {"type": "string", "examples": ["P04637"]},
    OpenApiParameter.PATH,
    description="An accession, secondary accession, isoform or entry name, in any letter case.",
)

TOTAL = _header("X-Total-Results", int, "The number of proteins in the whole result.")
PAGE_HEADERS = (TOTAL, _header("Link", str, "The addresses of the next and the previous page."))
VERSION_HEADERS = (
    _header("X-Release", str, "The release that answered."),
    _header("ETag", str, "Send it as If-None-Match to get 304 while nothing has changed."),
)
