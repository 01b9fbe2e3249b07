"""The cells of an xlsx workbook, as text."""

import io
import warnings
from collections.abc import Iterator
from datetime import datetime, time
from zipfile import ZipFile

from openpyxl import load_workbook

from loaders.errors import InputError
from loaders.files import too_large

Sheet = list[tuple[int, list[str]]]  # row numbers and cells
_MAX_ROWS = 1_048_576  # Excel's own limit
_BYTES_PER_CELL = 10  # empty cells take no room in the file, so they are charged this much


def read_sheets(data: bytes, source: str, max_size: int) -> list[Sheet]:
    """The visible sheets that hold anything, without their empty rows."""
    try:
        if sum(member.file_size for member in ZipFile(io.BytesIO(data)).infolist()) > max_size:
            raise too_large(source, max_size)
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which we do not read
            sheets = list(filter(None, _sheets(data, source, max_size)))
    except InputError:
        raise
    except Exception as error:  # openpyxl lets through whatever its ZIP and XML parsers raise
        raise InputError(source, f"this is not a whole xlsx workbook ({error})") from error
    if not sheets:
        raise InputError(source, "the workbook is empty")
    return sheets


def _sheets(data: bytes, source: str, max_size: int) -> Iterator[Sheet]:
    size = 0
    for worksheet in load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets:
        if worksheet.sheet_state != "visible":
            continue
        worksheet.reset_dimensions()  # some programs record them wrongly
        sheet: Sheet = []
        for number, values in enumerate(worksheet.iter_rows(values_only=True), 1):
            cells = [_text(value) for value in values]
            size += sum(max(len(cell), _BYTES_PER_CELL) for cell in cells)
            if size > max_size or number > _MAX_ROWS:
                raise too_large(source, max_size)
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                sheet.append((number, cells))
        yield sheet


def _text(value: object) -> str:
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return "" if value is None else str(value).strip()
