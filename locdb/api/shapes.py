"""The shapes of responses, from which the OpenAPI schema is made."""

from typing import Any, Literal, TypedDict, cast

from msgspec import Struct

from loaders.records import ProteinRecord
from locdb.api.rows import FIELDS
from locdb.catalogue.models import CuratedLocation
from locdb.exports import COLUMNS
from predictors.prediction import Prediction

STORED = {
    "record_json": ("secondary_accessions", "cross_references", "go", "features"),
    "prediction_json": ("method", "calls", "subnuclear_calls", "probabilities", "evidence"),
}
_KINDS: dict[type, Any] = {str: str, list: list[str], int: int | None, float: float | None, bool: bool | None}
_FLAT = {name: _KINDS[COLUMNS[name]] for name in FIELDS}
_HINTS = ProteinRecord.__annotations__ | Prediction.__annotations__
_WHOLE = {name: _HINTS[name] for names in STORED.values() for name in names} | {
    "curated": list[CuratedLocation]
}
_MATCH = {
    "query": str,
    "matched_as": Literal["accession", "entry-name", "secondary", "canonical"],
    "release": str,
}


def _partial(name: str, fields: dict[str, Any]) -> Any:
    """No field is required, since `fields` can leave out any. Names such as p_pml-body rule out a struct."""
    return cast(Any, TypedDict)(name, fields, total=False)


Protein: Any = _partial("Protein", _FLAT)
ProteinWithEvidence: Any = _partial("ProteinWithEvidence", _FLAT | _WHOLE | _MATCH)


class ProteinStream(Struct):
    release: str
    results: list[Protein]


class ProteinPage(ProteinStream):
    """`corrected_query` is the query that was run instead, if a word found nothing and was mended."""

    next: str | None
    previous: str | None
    total: int
    corrected_query: str | None


class Compartment(Struct):
    """The counts are of proteins in it or in a compartment inside it."""

    slug: str
    name: str
    go_id: str
    sl_id: str
    parent: str | None
    predicted: int
    curated: int
    experimental: int


class Compartments(Struct):
    release: str
    results: list[Compartment]


class Proteome(Struct):
    proteome: str
    organism: str
    taxon: int | None
    group: str
    method: str
    proteins: int


class Proteomes(Struct):
    release: str
    results: list[Proteome]


class Release(Struct):
    """`manifest` is the address of the list of its downloads."""

    name: str
    published: bool
    created: str
    proteomes: int
    proteins: int
    manifest: str


class Releases(Struct):
    results: list[Release]
