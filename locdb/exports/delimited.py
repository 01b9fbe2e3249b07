"""TSV and CSV. Cells are made a column at a time, which is several times faster than one by one."""

import re
from collections.abc import Iterable, Iterator, Sequence
from operator import itemgetter
from typing import Any

import msgspec

from locdb.exports.rows import BATCH_SIZE, COLUMNS, Row
from predictors.parallel import batched

_FORMULA_STARTS = ("=", "+", "-", "@")
_LINE_BREAKS = re.compile("[\x00-\x1f\x7f\x85\u2028\u2029]")
_PLAIN_COLUMN = re.compile(r"(?:\x00(?![\s=+@-])[^\x00-\x1f\x7f\x85\u2028\u2029\"]*+)*+")


def one_line(text: str) -> str:
    return _LINE_BREAKS.sub(" ", text)


def inert(text: str) -> str:
    """Text that a spreadsheet will not run: what could start a formula gets an apostrophe in front."""
    return "'" + text if text.lstrip().startswith(_FORMULA_STARTS) else text


def write_delimited(rows: Iterable[Row], columns: Sequence[str], separator: str) -> Iterator[bytes]:
    """A header, then one line a row. Lists are joined by "|", and None is an empty cell."""
    yield (separator.join(_text_cells(list(columns), separator)) + "\n").encode()
    for batch in batched(rows, BATCH_SIZE):
        cells = [_cells(list(map(itemgetter(name), batch)), COLUMNS.get(name), separator) for name in columns]
        yield ("\n".join(map(separator.join, zip(*cells, strict=True))) + "\n").encode()


def _cells(values: list[Any], kind: type | None, separator: str) -> list[str]:
    if kind in (int, float, bool):
        return msgspec.json.encode(values).decode()[1:-1].replace("null", "").split(",")
    if kind is str:
        return _text_cells([value or "" for value in values], separator)
    if kind is list:
        return _text_cells(["|".join(value or ()) for value in values], separator)
    return [_any_cell(value, separator) for value in values]


def _any_cell(value: Any, separator: str) -> str:
    """A cell of a column that is not one of ours, such as those of a user's table."""
    if value is None or isinstance(value, int | float):
        return _cells([value], float, separator)[0]
    return _text_cell("|".join(value) if isinstance(value, list | tuple) else str(value), separator)


def _text_cells(texts: list[str], separator: str) -> list[str]:
    joined = "\x00" + "\x00".join(texts)
    if joined.count("\x00") != len(texts) or not _PLAIN_COLUMN.fullmatch(joined):
        return [_text_cell(text, separator) for text in texts]
    return [f'"{text}"' if separator in text else text for text in texts] if separator in joined else texts


def _text_cell(text: str, separator: str) -> str:
    text = inert(one_line(text))
    return '"' + text.replace('"', '""') + '"' if separator in text or '"' in text else text
