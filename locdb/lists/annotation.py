"""The answers of a look-up with their proteins' columns: as JSON, or added to the user's own table."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

from msgspec.json import encode

from loaders.tables import Table, heading_key
from locdb.api.rows import flat_rows
from locdb.catalogue.models import Release
from locdb.lists.lookup import Answer, tally
from locdb.lists.sheets import write_sheet
from predictors.parallel import batched

DEFAULT_FIELDS = (
    *("accession", "entry_name", "gene", "name", "organism", "taxon", "proteome"),
    *("location", "locations", "reliability_index", "expected_accuracy", "basis", "in_training_set"),
    *("subnuclear_locations", "subnuclear_reliability_index", "curated_locations", "experimental_locations"),
)
ANSWERS_PER_QUERY = 2000

# The answer has a status and notes of its own.
_RENAMED = {"status": "prediction_status", "notes": "prediction_notes"}


def write_answers(
    format: str,
    release: Release,
    table: Table,
    answers: Sequence[Answer],
    fields: tuple[str, ...] = DEFAULT_FIELDS,
) -> Iterable[bytes]:
    """A file in pieces, as JSON or in one of SHEET_FORMATS. `answers` are those of the table's rows."""
    if format != "json":
        return write_sheet(format, _annotated(table, answers, fields))
    head = encode({"release": release.name, "counts": tally(answers), "results": []}).removesuffix(b"]}")
    batches = (b"," * bool(n) + encode(batch)[1:-1] for n, batch in enumerate(_results(answers, fields)))
    return chain([head], batches, [b"]}"])


def _results(answers: Sequence[Answer], fields: tuple[str, ...]) -> Iterator[list[dict[str, Any]]]:
    """The API's objects, in batches."""
    for batch in batched(answers, ANSWERS_PER_QUERY):
        ids = list({match.protein for answer in batch for match in answer.matches})
        rows = dict(zip(ids, flat_rows(ids, fields), strict=True))
        yield [
            {
                "query": answer.query,
                "status": answer.status,
                "matches": [rows[each.protein] | {"matched_as": each.matched_as} for each in answer.matches],
                "notes": answer.notes,
                "suggestions": answer.suggestions,
            }
            for answer in batch
        ]


def _annotated(table: Table, answers: Sequence[Answer], fields: tuple[str, ...]) -> Iterator[list[str]]:
    """The header, then each row with our cells after it. The values of several matches are joined by ";"."""
    ours = ["status", "matched_as", *(_RENAMED.get(name, name) for name in fields), "suggestions", "notes"]
    taken = set(map(heading_key, table.header))
    yield [*table.header, *(_unused(name, taken) for name in ours)]
    for row, result in zip(table.rows, chain.from_iterable(_results(answers, fields)), strict=True):
        columns = ([_text(match[name]) for match in result["matches"]] for name in ("matched_as", *fields))
        cells = [";".join(values) if any(values) else "" for values in columns]
        yield [*row.cells, result["status"], *cells, *map(_text, (result["suggestions"], result["notes"]))]


def _unused(name: str, taken: set[str]) -> str:
    while heading_key(name) in taken:
        name = f"locdb_{name}"
    return name


def _text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, list | tuple):
        return "|".join(value)
    return "" if value is None else str(value).lower()
