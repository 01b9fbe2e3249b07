"""UniProtKB's TSV export, with whichever columns were chosen."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import Any

from loaders.errors import InputError
from loaders.records import GoAnnotation, ProteinRecord
from loaders.residues import check_sequence
from loaders.tables import heading_key
from loaders.uniprot.comments import parse_locations
from loaders.uniprot.fields import DATABASES, LOCUS, parse_features, without_brackets

_GO_ID = re.compile("GO:[0-9]{7}")
_ISOFORM_TAG = re.compile(r"\[[^][]*\]")
_annotation = lru_cache(maxsize=100_000)(GoAnnotation)  # Swiss-Prot repeats each term hundreds of times

Column = tuple[str, Callable[[str], Any]]  # the record's field, and how a cell becomes its value


def _names(cell: str) -> tuple[str, ...]:
    return tuple(cell.replace(";", " ").split())


def _go(cell: str) -> tuple[GoAnnotation, ...]:
    return tuple(map(_annotation, _GO_ID.findall(cell)))


def _first_name(names: str) -> str:
    """The recommended name: what is left without the bracketed other names that end the cell."""
    names = re.split(r" \[(?:Cleaved into|Includes):", names)[0]
    depth, end = 0, len(names)
    for position in reversed(range(1, len(names))):
        depth += (names[position] == ")") - (names[position] == "(")
        if depth == 0 and position != end:
            if names[position - 1 : position + 1] != " (":
                break
            end = position - 1
    return names[:end]


def _taxon(cell: str) -> int:
    if not (number := re.fullmatch(r"([0-9]{1,9})(?:\.0+)?", cell)):
        raise ValueError(f"{cell[:50]!r} is not a taxon id")
    return int(number[1])


def _ids_of(database: str) -> Column:
    return "cross_references", lambda cell: tuple((database, n) for n in _names(_ISOFORM_TAG.sub("", cell)))


_COLUMNS: dict[str, Column] = {
    "entry": ("accession", str),
    "entry name": ("entry_name", str),
    "reviewed": ("reviewed", lambda cell: cell.lower() == "reviewed"),
    "protein names": ("name", _first_name),
    "gene names": ("synonyms", _names),
    "gene names (primary)": ("gene", lambda cell: cell.partition(";")[0]),
    "gene names (synonym)": ("synonyms", _names),
    "gene names (ordered locus)": _ids_of(LOCUS),
    "gene names (orf)": _ids_of(LOCUS),
    "organism": ("organism", without_brackets),
    "organism (id)": ("taxon", _taxon),
    "sequence": ("sequence", str),
    "subcellular location [cc]": ("locations", parse_locations),
    "gene ontology ids": ("go", _go),
    **{
        f"gene ontology ({part})": ("go", _go)
        for part in ("go", "cellular component", "molecular function", "biological process")
    },
    **dict.fromkeys(("signal peptide", "transit peptide", "transmembrane"), ("features", parse_features)),
    **{database.lower(): _ids_of(database) for database in DATABASES},
}
_BY_KEY = {heading_key(name): column for name, column in _COLUMNS.items()}


def separator_of(line: str) -> str | None:
    """What parts the columns, if the line is the header. A spreadsheet may have saved the file again."""
    return next((each for each in "\t,;" if "entry" in map(heading_key, line.split(each, 500))), None)


def parse_tsv(lines: Iterable[str], separator: str, source: str) -> Iterator[ProteinRecord]:
    """One record a row. Without a Sequence column every status is "empty"."""
    reader = csv.reader(lines, delimiter=separator)
    try:
        header = next(cells for cells in reader if "entry" in map(heading_key, cells))
        keys = list(map(heading_key, header))
        columns = [(index, *_BY_KEY[key]) for index, key in enumerate(keys) if key in _BY_KEY]
        gene_comes_first = "genenames" in keys
        for cells in reader:
            if cells == header or not any(map(str.strip, cells)):  # pages joined by `cat` repeat the header
                continue
            if len(cells) != len(header):
                raise ValueError(f"{len(cells)} columns where the header has {len(header)}; is it cut short?")
            yield _record(cells, columns, gene_comes_first)
    except (ValueError, csv.Error, StopIteration) as error:
        raise InputError(
            source, str(error) or "there is no Entry column", f"line {reader.line_num}"
        ) from error


def _record(
    cells: list[str], columns: list[tuple[int, str, Callable[[str], Any]]], gene_comes_first: bool
) -> ProteinRecord:
    fields: dict[str, Any] = {}
    for index, field, convert in columns:
        if cell := cells[index].strip():
            value = convert(cell)
            if field in fields and isinstance(value, tuple):
                value = tuple(dict.fromkeys(fields[field] + value))
            fields[field] = value
    if "accession" not in fields:
        raise ValueError("the Entry column is empty")
    if gene_comes_first and (names := fields.get("synonyms")):
        gene = fields.setdefault("gene", names[0])
        fields["synonyms"] = tuple(name for name in names if name != gene)
    fields["sequence"], fields["status"], fields["notes"] = check_sequence(fields.get("sequence", ""))
    return ProteinRecord(**fields)
