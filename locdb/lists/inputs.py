"""What a visitor pasted or uploaded, through the same readers as the command line's files."""

import io
from collections.abc import Iterator
from typing import Any

from django.conf import settings
from django.core.files.uploadedfile import UploadedFile

from loaders.id_lists import IdList, parse_id_list, read_id_list
from loaders.proteins import read_proteins
from loaders.records import ProteinRecord
from loaders.tables import Row, Table


def id_list_of(given: list[Any] | str | UploadedFile, title: str, column: str | None = None) -> IdList:
    """The members of a JSON array are taken one for one, with null as an empty cell."""
    if isinstance(given, list):
        rows = [Row(line, ["" if each is None else str(each)]) for line, each in enumerate(given, 1)]
        return IdList(Table(title, ["query"], rows), 0)
    if isinstance(given, str):
        return parse_id_list(given, title, column or None)
    return read_id_list(given.file, given.name or title, column or None)  # type: ignore[arg-type]


def records_of(given: str | UploadedFile) -> Iterator[ProteinRecord]:
    file: Any = io.BytesIO(given.encode()) if isinstance(given, str) else given.file
    return read_proteins(file, getattr(given, "name", "The text"), settings.DATA_UPLOAD_MAX_MEMORY_SIZE)
