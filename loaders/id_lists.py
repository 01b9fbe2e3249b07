"""Lists of identifiers, pasted or uploaded: plain lists, or one column of a table."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from itertools import dropwhile, islice, takewhile
from statistics import median_low

from loaders.errors import InputError
from loaders.files import Source, name_of, too_large
from loaders.identifiers import ACCESSION, bare, parse_identifier
from loaders.tables import (
    Content,
    Row,
    Table,
    as_table,
    find_table,
    heading_key,
    likely_separator,
    read_content,
    split_rows,
)

MAX_IDS = 100_000
MAX_SIZE = 100_000_000  # bytes after unpacking
_MAX_LINES, _MAX_CELLS = 1_100_000, 10_000_000  # a spreadsheet can save a million empty rows

# The most telling first.
HEADINGS = (
    *("accession", "accessions", "protein accession", "accession number", "entry", "uniprot", "uniprotkb"),
    *("uniprot id", "uniprot ids", "uniprot ac", "uniprot accession", "majority protein ids", "protein ids"),
    *("protein id", "protein group", "protein groups", "pg.proteingroups", "protein", "proteins"),
    *("identifier", "identifiers", "id", "ids", "query", "entry name", "ensembl", "ensembl id", "refseq"),
    *(
        "ensembl gene id",
        "gene",
        "genes",
        "gene symbol",
        "gene symbols",
        "symbol",
        "hgnc symbol",
        "gene name",
    ),
    *("gene names", "gene id", "entrez id", "locus", "locus tag", "orf", "systematic name", "name"),
)
_RANKS = {heading_key(heading): rank for rank, heading in enumerate(HEADINGS)}
_SAMPLE = 200
_NUMBER = re.compile(r"[-+−(<]?[$€£]?[0-9][0-9.,' ]*(?:e[-+]?[0-9]+)?[%)]?|-?inf|nan?|#?n/a|true|false", re.I)
_TOKEN = re.compile(r"(?:[^\s,;]++|;\s*+)++")  # a protein group stays together


class _Kind(IntEnum):
    """What a column holds, by how well it names proteins."""

    NUMBER = 0
    OTHER = 1
    INTEGER = 2
    NAME = 3
    ACCESSION = 4


@dataclass(frozen=True)
class IdList:
    """The identifiers, as one column of a table. A plain list is a table with that column alone."""

    table: Table
    column: int

    @property
    def ids(self) -> list[str]:
        """One for each row, in order; empty where a table's cell is."""
        return [row.cells[self.column] for row in self.table.rows]


def read_id_list(file: Source, source: str | None = None, column: str | None = None) -> IdList:
    """From text, CSV, TSV or xlsx. `column` names a table's column; otherwise the likeliest is taken."""
    source = source or name_of(file)
    return _id_list(read_content(file, source, MAX_SIZE), source, column)


def parse_id_list(text: str, source: str = "the list", column: str | None = None) -> IdList:
    """From pasted text, which can be cells copied from a spreadsheet."""
    if len(text) > MAX_SIZE:
        raise too_large(source, MAX_SIZE)
    return _id_list(re.sub("\r\n?", "\n", text.lstrip("\ufeff").replace("\0", "")), source, column)


def _id_list(content: Content, source: str, column: str | None) -> IdList:
    text = content if isinstance(content, str) else ""
    if text.count("\n") > _MAX_LINES or sum(map(text.count, "\t,;| ")) > _MAX_CELLS:
        raise InputError(source, f"there are over {_MAX_LINES:,} lines or {_MAX_CELLS:,} cells")
    table = find_table(content, [column] if column else HEADINGS, source)
    if column and not table:
        raise InputError(source, f"no column is named {column!r}")
    if not table or not table.rows:
        table = _without_known_header(content, source)
    elif sum(map(bool, table.header)) == 1 and isinstance(content, str) and table.header[0]:
        below = [Row(line, ["\t".join(cells).strip()]) for line, cells in table.rows]
        table = _plain_list(below, source, table.header[0])
    if not table.rows:
        raise InputError(source, "there are no identifiers")
    if len(table.rows) > MAX_IDS:
        raise InputError(source, f"there are more than {MAX_IDS:,} identifiers; send them in parts")
    return IdList(table, table.require(column) if column else _likeliest_column(table))


def _likeliest_column(table: Table) -> int:
    """Accessions first, then names under a known heading, then whatever is most like an identifier."""

    def promise(index: int) -> tuple[bool, bool, int, int]:
        kind = _column_kind(table.rows, index)
        rank = _RANKS.get(heading_key(table.header[index]), len(_RANKS))
        return kind == _Kind.ACCESSION, rank < len(_RANKS) and kind > _Kind.OTHER, kind, -rank

    return max(range(len(table.header)), key=promise)


def _without_known_header(content: Content, source: str) -> Table:
    """Columns that hold different kinds of thing make a table. Otherwise every cell is an identifier."""
    if not isinstance(content, str):
        rows = lines = content[0]
    else:
        lines = [Row(n, [line]) for n, line in enumerate(content.split("\n"), 1) if bare(line)]
        if headers := [Row(n, line[1:].split()[:1]) for n, (line,) in lines if line.startswith(">")]:
            return _plain_list(headers, source)  # FASTA
        separator = likely_separator(content) if len(lines) > 1 else None
        rows = split_rows(content, separator, source) if separator else []
    rows = list(dropwhile(lambda row: len(row.cells) == 1, rows))  # a title
    width = median_low([len(row.cells) for row in rows[1:]] or [0])
    if width < 2:
        return _plain_list(lines, source)
    kinds = [_column_kind(rows[1:], index) for index in range(min(width, _SAMPLE))]
    if len(set(kinds)) == 1 or (min(kinds) >= _Kind.NAME and not _is_regular(rows[1:_SAMPLE], kinds)):
        return _plain_list(lines, source)
    headers = list(takewhile(lambda row: _is_header(row, kinds), rows[:3]))
    header = headers[-1].cells if headers else [f"column {number + 1}" for number in range(width)]
    return as_table(source, header, rows[len(headers) :])


def _is_regular(rows: list[Row], kinds: list[_Kind]) -> bool:
    """Whether accessions and names keep to their own columns, for longer than they would by chance."""
    return len(rows) > 2 and all(
        _kind(c) == k for row in rows for c, k in zip(row.cells, kinds, strict=False) if c
    )


def _is_header(row: Row, kinds: list[_Kind]) -> bool:
    """Words above numbers or, with no numbers, above accessions. A row in doubt is data, so none is lost."""
    cells = list(zip(row.cells, kinds, strict=False))
    if above_numbers := [cell for cell, kind in cells if kind in (_Kind.NUMBER, _Kind.INTEGER)]:
        return any(re.search(r"[^\W\d]", cell) and not _NUMBER.fullmatch(cell) for cell in above_numbers)
    return any(kind == _Kind.ACCESSION != _kind(cell) and cell != cell.upper() for cell, kind in cells)


def _plain_list(lines: list[Row], source: str, heading: str = "query") -> Table:
    cells = [
        (line, cell) for line, each in lines for cell in each if not cell.lstrip().startswith(("#", "```"))
    ]
    if len(cells) > 2 and _is_title(cells[0][1]) and all(len(c.split()) == 1 for _, c in cells[1:_SAMPLE]):
        del cells[0]
    tokens = ((line, bare(token[0]).strip("; ")) for line, cell in cells for token in _tokens(cell))
    ids = list(islice((token for token in tokens if token[1]), 2 * MAX_IDS))
    if len(ids) == 1:  # with no other separator, semicolons part a list and not a protein group
        ids = [(ids[0][0], text) for part in ids[0][1].split(";", 2 * MAX_IDS) if (text := bare(part))]
    ids = list(dropwhile(lambda each: heading_key(each[1]) in _RANKS, ids))
    return Table(source, [heading], [Row(line, [text]) for line, text in ids])


def _tokens(cell: str) -> Iterator[re.Match[str]]:
    is_date = (
        " " in cell and len(cell) < 30 and any(member.flag == "date" for member in parse_identifier(cell))
    )
    return re.finditer(".+", cell) if is_date else _TOKEN.finditer(cell)


def _is_title(line: str) -> bool:
    """Several words, one of them plain lower case, and no accession."""
    words = line.split()
    has_plain_word = any(word.isalpha() and word.islower() for word in words)
    return len(words) > 1 and has_plain_word and _Kind.ACCESSION not in map(_kind, words[:_SAMPLE])


def _column_kind(rows: list[Row], index: int) -> _Kind:
    kinds = Counter(_kind(cell) for row in rows[:_SAMPLE] for cell in row.cells[index : index + 1] if cell)
    return max(kinds, key=kinds.__getitem__, default=_Kind.OTHER)


def _kind(cell: str) -> _Kind:
    cell = cell[:200]
    first = _TOKEN.search(cell)
    members = parse_identifier(first[0]) if first else ()
    if not members or _NUMBER.fullmatch(cell):
        return _Kind.INTEGER if cell.isdecimal() else _Kind.NUMBER
    if members[0].canonical or any(re.fullmatch(ACCESSION, key) for key in members[0].keys):
        return _Kind.ACCESSION
    is_prose = " " in cell.replace("; ", ";") and cell != cell.upper()
    return _Kind.OTHER if is_prose or members[0].flag == "date" else _Kind.NAME
