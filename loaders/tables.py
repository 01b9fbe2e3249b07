"""Tables as people save them: xlsx, or text with any common separator, under a title or not."""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from loaders.errors import InputError
from loaders.files import Source, name_of, open_binary, refuse_web_page, too_large

MAX_SIZE = 500_000_000  # bytes after unpacking; pass a lower limit for uploads
_SAMPLE = 200  # the rows in which the separator and the header are looked for


class Row(NamedTuple):
    line: int  # as an editor or a spreadsheet numbers it
    cells: list[str]


Content = str | list[list[Row]]  # a text file's text, or the rows of each sheet of a workbook


@dataclass(frozen=True)
class Table:
    """Every row is as wide as the header. Cells are stripped text, and empty rows are gone."""

    source: str
    header: list[str]
    rows: list[Row]

    def column(self, *names: str) -> int | None:
        """The place of the first of these names in the header, whatever its case, spaces or punctuation."""
        keys = [heading_key(cell) for cell in self.header]
        for name in names:
            if keys.count(heading_key(name)) > 1:
                raise InputError(self.source, f"two columns are named {name!r}")
            if heading_key(name) in keys:
                return keys.index(heading_key(name))
        return None

    def require(self, *names: str) -> int:
        if (index := self.column(*names)) is None:
            raise InputError(self.source, f"no column is named {' or '.join(map(repr, names))}")
        return index


def heading_key(cell: str) -> str:
    return re.sub(r"[\W_]", "", cell).casefold()


def read_table(
    file: Source, headings: Collection[str], source: str | None = None, max_size: int = MAX_SIZE
) -> Table:
    """The table under the row that holds the most of `headings`, the column names that the caller knows."""
    source = source or name_of(file)
    if table := find_table(read_content(file, source, max_size), headings, source):
        return table
    raise InputError(source, f"no header row names any of the columns {', '.join(headings)}")


def find_table(content: Content, headings: Collection[str], source: str) -> Table | None:
    keys = set(map(heading_key, headings))

    def fit(row: Row) -> tuple[int, int]:
        known = len(keys.intersection(map(heading_key, row.cells)))
        return known, known and len(row.cells)  # a title is narrower than the header

    def best_fit(rows: list[Row]) -> tuple[int, int]:
        return max(map(fit, rows[:_SAMPLE]), default=(0, 0))

    if isinstance(content, str):
        fits = {each: best_fit(_sample(content, each)) for each in "\t,;|"}
        if not any(max(fits.values())) and likely_separator(content) == " ":
            fits[" "] = best_fit(_sample(content, " "))
        separator = max(fits, key=fits.__getitem__)
        rows = split_rows(content, separator, source) if any(fits[separator]) else []
    else:
        rows = max(content, key=best_fit)
    if not any(best_fit(rows)):
        return None
    header = max(rows[:_SAMPLE], key=fit)
    body = [row for row in rows if row.line > header.line and row.cells != header.cells]
    if isinstance(content, str) and len(header.cells) > 1:
        # A header can end in columns with no name, and those separators were stripped.
        width = max(len(header.cells), content.split("\n", header.line)[header.line - 1].count(separator) + 1)
        if wide := next((row for row in body if len(row.cells) > width), None):
            cause = f"more cells than the header has; put quotes around a cell that holds {separator!r}"
            raise InputError(source, cause, f"line {wide.line}")
    return as_table(source, header.cells, body)


def as_table(source: str, header: list[str], rows: list[Row]) -> Table:
    width = max([len(header), *(len(row.cells) for row in rows)])
    if width * len(rows) > 20 * sum(len(row.cells) for row in rows) + 1_000_000:
        raise InputError(source, f"a few rows are {width:,} cells wide and the rest nearly empty")
    for cells in (header, *(row.cells for row in rows)):
        cells += [""] * (width - len(cells))
    return Table(source, header, rows)


def read_content(file: Source, source: str, max_size: int) -> Content:
    with open_binary(file, source) as stream:
        data = stream.read(max_size + 1)
    if len(data) > max_size:
        raise too_large(source, max_size)
    if data.startswith(b"PK\x03\x04"):
        from loaders.workbooks import read_sheets

        return [[Row(*row) for row in sheet] for sheet in read_sheets(data, source, max_size)]
    from charset_normalizer import from_bytes

    text = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1).best()
    if text is None or "\0" in str(text):
        raise InputError(source, "this is not text or an xlsx workbook; save it as CSV or xlsx")
    refuse_web_page(str(text), source)
    return re.sub("\r\n?", "\n", str(text))


def split_rows(text: str, separator: str, source: str) -> list[Row]:
    rows: list[Row] = []
    try:
        rows.extend(_rows(text, separator))
    except csv.Error as error:
        where = f"after line {rows[-1].line}" if rows else "line 1"
        raise InputError(
            source, f"a quoted cell is not closed, or a cell is too long ({error})", where
        ) from error
    return rows


def likely_separator(text: str) -> str | None:
    """The separator that splits most lines, and most evenly, or None if the text is one column."""

    def evenness(separator: str) -> tuple[int, int]:
        rows = _sample(text, separator)
        widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
        return (widths.total(), max(widths.values())) if 2 * widths.total() > len(rows) else (0, 0)

    return next((each for each in (max("\t;,", key=evenness), " ") if any(evenness(each))), None)


def _sample(text: str, separator: str) -> list[Row]:
    rows: list[Row] = []
    with suppress(csv.Error):  # the wrong separator can leave quotes in odd places
        rows.extend(islice(_rows(text[:1_000_000], separator), _SAMPLE))
    return rows


def _rows(text: str, separator: str) -> Iterator[Row]:
    lines = (line.rstrip(" \n") + "\n" for line in io.StringIO(text))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    for cells in reader:
        cells = [cell.strip() for cell in cells]
        while cells and not cells[-1]:
            cells.pop()
        if cells and not cells[0].startswith("```"):  # a fence, copied with the table
            yield Row(reader.line_num, cells)
