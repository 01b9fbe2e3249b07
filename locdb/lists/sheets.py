"""Writing a user's table back. Unlike our own, its headings can repeat, and its numbers are text to keep."""

import csv
import io
import re
from collections.abc import Iterable, Iterator

from loaders.errors import LocdbError
from locdb.exports import FORMATS
from locdb.exports.delimited import inert, one_line
from locdb.exports.formats import Format
from locdb.exports.rows import BATCH_SIZE
from predictors.parallel import batched

SHEET_FORMATS = {
    "tsv": FORMATS["tsv"],
    "csv": FORMATS["csv"],
    "xlsx": Format("Excel", ".xlsx", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"),
}
MAX_WORKBOOK_CELLS = 3_000_000

# A negative number, or the lone sign that marks a contaminant, is no formula and must come back unchanged.
_SIGNED = re.compile(r"[-+](?:[0-9.,]+(?:e[-+]?[0-9]+)?%?|inf)?", re.I)
# Excel would drop a leading zero and any digit past the fifteenth of a long id.
_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]{0,14})(?:\.[0-9]+)?(?:e[-+][0-9]{1,3})?", re.I)


def write_sheet(format: str, rows: Iterable[list[str]]) -> Iterable[bytes]:
    return [_workbook(rows)] if format == "xlsx" else _delimited(rows, "\t" if format == "tsv" else ",")


def _delimited(rows: Iterable[list[str]], separator: str) -> Iterator[bytes]:
    for batch in batched(rows, BATCH_SIZE):
        text = io.StringIO()
        writer = csv.writer(text, delimiter=separator, lineterminator="\n")
        writer.writerows([cell and _safe(cell) for cell in row] for row in batch)
        yield text.getvalue().encode()


def _safe(cell: str) -> str:
    return cell if _SIGNED.fullmatch(cell) else inert(one_line(cell))


def _workbook(rows: Iterable[list[str]]) -> bytes:
    from xlsxwriter import Workbook

    file = io.BytesIO()
    with Workbook(file, {"constant_memory": True}) as workbook:
        sheet = workbook.add_worksheet("locdb")
        sheet.freeze_panes(1, 0)
        for number, row in enumerate(rows):
            for column, cell in enumerate(row):
                if number and _NUMBER.fullmatch(cell) and abs(float(cell)) < 1e300:
                    cut = sheet.write_number(number, column, float(cell))
                else:
                    cut = cell and sheet.write_string(number, column, cell)
                if cut or number * len(row) > MAX_WORKBOOK_CELLS:
                    raise LocdbError(
                        "This table, or a cell of it, is too large for a workbook. Take TSV or CSV."
                    )
    return file.getvalue()
