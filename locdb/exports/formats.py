"""The formats by name, and the one function that writes any of them."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, date, datetime
from typing import NamedTuple

import msgspec

from locdb.exports.deeploc import write_deeploc
from locdb.exports.delimited import one_line, write_delimited
from locdb.exports.gaf import write_gaf
from locdb.exports.rows import BATCH_SIZE, PREDICT_COLUMNS, Row
from predictors.parallel import batched


class Format(NamedTuple):
    title: str
    suffix: str
    media_type: str


FORMATS = {
    "tsv": Format("TSV", ".tsv", "text/tab-separated-values; charset=utf-8"),
    "csv": Format("CSV", ".csv", "text/csv; charset=utf-8"),
    "parquet": Format("Parquet", ".parquet", "application/vnd.apache.parquet"),
    "jsonl": Format("JSON Lines with evidence", ".jsonl", "application/jsonl"),
    "gaf": Format("GAF 2.2 of confident predictions", ".gaf", "text/plain; charset=utf-8"),
    "deeploc": Format("DeepLoc 2 CSV", ".deeploc.csv", "text/csv; charset=utf-8"),
    "fasta": Format("FASTA", ".fasta", "text/plain; charset=utf-8"),
}
# The keys of a row that FASTA reads, whatever the columns.
FASTA_COLUMNS = (
    *("accession", "entry_name", "reviewed", "name", "organism", "taxon", "gene"),
    *("locations", "reliability_index", "sequence"),
)
_FASTA_WIDTH = 60


def export(
    name: str, rows: Iterable[Row], columns: Sequence[str] = PREDICT_COLUMNS, day: date | None = None
) -> Iterator[bytes]:
    """A file in pieces, as the rows come.

    TSV, CSV and Parquet read only `columns` of a row, and FASTA only `FASTA_COLUMNS`. The others need
    all of `flat_row`. `day` dates a GAF file, and is today if not given.
    """
    match name:
        case "tsv" | "csv":
            return write_delimited(rows, columns, "\t" if name == "tsv" else ",")
        case "parquet":
            from locdb.exports.parquet import write_parquet

            return write_parquet(rows, columns)
        case "jsonl":
            encode = msgspec.json.Encoder().encode_lines
            return (
                encode([_with_evidence(row, columns) for row in batch]) for batch in batched(rows, BATCH_SIZE)
            )
        case "gaf":
            return write_gaf(rows, day or datetime.now(UTC).date())
        case "deeploc":
            return write_deeploc(rows)
        case "fasta":
            return ("".join(map(_fasta, batch)).encode() for batch in batched(rows, BATCH_SIZE))
    raise ValueError(f"unknown format {name!r}")


def _with_evidence(row: Row, columns: Sequence[str]) -> Row:
    details = ("method", "group", "in_training_set", "calls", "subnuclear_calls", "evidence")
    return {name: row[name] for name in columns} | {key: getattr(row["prediction"], key) for key in details}


def _fasta(row: Row) -> str:
    """UniProt's header, with the predicted locations and the reliability index after it."""
    identifier, sequence = row["accession"], row["sequence"]
    if row["entry_name"]:
        identifier = f"{'sp' if row['reviewed'] else 'tr'}|{identifier}|{row['entry_name']}"
    tags = {"OS": row["organism"], "OX": row["taxon"], "GN": row["gene"]}
    tags |= {"LOC": "|".join(row["locations"]), "RI": row["reliability_index"]}
    words = [identifier, row["name"], *(f"{tag}={value}" for tag, value in tags.items() if value)]
    lines = [sequence[start : start + _FASTA_WIDTH] for start in range(0, len(sequence), _FASTA_WIDTH)]
    return "\n".join([">" + one_line(" ".join(filter(None, words))), *lines, ""])
