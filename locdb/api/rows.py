"""Flat rows straight from the tables, with no model in between: a stream is mostly this."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import starmap
from typing import Any

import msgspec
from django.http import QueryDict

from locdb.catalogue.models import ProteinDetail
from locdb.exports import COLUMNS, PROTEIN_COLUMNS
from locdb.exports.rows import PROBABILITY_COLUMNS
from locdb.search.errors import QueryError, unknown
from locdb.search.holdings import select_prepared
from locdb.search.sql import PROTEINS

FIELDS = tuple(name for name in COLUMNS if name != "id")
DETAILS = ("sequence", "record_json", "prediction_json", "curated_json")

_SOURCES = {
    "taxon": "taxon_id",
    "curated_locations": "curated",
    "experimental_locations": "experimental",
    **{name: f"probabilities[{position}]" for position, name in enumerate(PROBABILITY_COLUMNS, 1)},
}
_FIELD_NAMED = {name.replace("-", "_"): name for name in FIELDS}


def requested_fields(params: QueryDict) -> tuple[str, ...]:
    names = [name.strip().lower() for each in params.getlist("fields") for name in each.split(",")]
    for name in filter(None, names):
        if name.replace("-", "_") not in _FIELD_NAMED:
            raise QueryError(unknown("field", name, FIELDS), "fields")
    return tuple(dict.fromkeys(_FIELD_NAMED[name.replace("-", "_")] for name in names if name))


def flat_rows(ids: Sequence[int], columns: tuple[str, ...] = PROTEIN_COLUMNS) -> list[Any]:
    """One dict for each id, in order."""
    return [dict(zip(columns, row, strict=True)) for row in _values(ids, columns)]


def rows_for(format: str, ids: Sequence[int], columns: tuple[str, ...]) -> list[Any]:
    """The same, but for JSON as structs, which are made and encoded in half the time."""
    if format != "json":
        return flat_rows(ids, columns)
    return list(starmap(_struct(columns), _values(ids, columns)))


def _values(ids: Sequence[int], columns: tuple[str, ...]) -> list[tuple[Any, ...]]:
    rows = select_prepared(_statement(columns), [f"{{{','.join(map(str, ids))}}}"])
    found = {row[-1]: row[:-1] for row in rows}
    return [found[pk] for pk in ids]


@lru_cache(64)
def _struct(columns: tuple[str, ...]) -> type:
    names = {f"column{place}": name for place, name in enumerate(columns)}
    return msgspec.defstruct("Row", list(names), rename=names, gc=False)


@lru_cache(64)
def _statement(columns: tuple[str, ...]) -> str:
    sources = ", ".join(_SOURCES.get(name, f'"{name}"') for name in columns)
    join = (
        "" if set(columns).isdisjoint(DETAILS) else f"JOIN {ProteinDetail._meta.db_table} ON protein_id = id"
    )
    return f"SELECT {sources}, id FROM {PROTEINS} {join} WHERE id = ANY(%s::bigint[])"
