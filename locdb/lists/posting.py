"""The body of a POST to the API: JSON, a form, or a file as it is with the other fields in the address."""

import re
from collections.abc import Collection
from typing import Any, TypeVar

import msgspec
from django.core.files.uploadedfile import SimpleUploadedFile
from django.http import HttpRequest
from msgspec import Struct

from locdb.api.schema import schema_of
from locdb.lists.limits import admit
from locdb.search.errors import QueryError, unknown

Body = TypeVar("Body", bound=Struct)
POST_ERRORS = (413,)
_MAY_BE_FILES = ("ids", "background", "sequences")


def request_of(struct: type) -> dict[str, Any]:
    """For `extend_schema`."""
    return {"application/json": schema_of(struct)}


def read_body(request: HttpRequest, struct: type[Body], parameters: Collection[str] = ()) -> Body:
    """A file takes the place of its field's text; `file` stands for the identifiers or the sequences.

    `parameters` are the names in the query string that the route reads itself.
    """
    admit(request)
    names = struct.__struct_fields__
    main = next(name for name in names if name in _MAY_BE_FILES)
    values: dict[str, Any] = {name: value for name, value in request.GET.items() if name not in parameters}
    files: dict[str, Any] = {}
    try:
        if request.content_type == "multipart/form-data" or _is_form(request, names):
            values |= {name: _one(name, request.POST.getlist(name)) for name in request.POST}
            for name in request.FILES:
                files[main if name == "file" else name] = _one(name, request.FILES.getlist(name))
        elif request.content_type == "application/json" or request.body[:100].lstrip().startswith(b"{"):
            text = request.body.removeprefix(b"\xef\xbb\xbf")
            refuse_unknown(keys := msgspec.json.decode(text, type=dict[str, msgspec.Raw]), names)
            sent = msgspec.json.decode(text, type=struct)  # strictly, as JSON has types of its own
            values |= {name: getattr(sent, name) for name in keys}
        elif request.body:
            files[main] = SimpleUploadedFile("The body", request.body)
        refuse_unknown(values, names)
        refuse_unknown(files, [name for name in names if name in _MAY_BE_FILES and name not in values])
        given = {name: value for name, value in values.items() if value != "" or name in _MAY_BE_FILES}
        body = msgspec.convert(given | dict.fromkeys(files, "-"), struct, strict=False)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        field = re.search(r"`\$\.(\w+)|field `(\w+)", str(error))
        raise QueryError(f"{error}.", field[field.lastindex or 0] if field else "body") from error
    return msgspec.structs.replace(body, **files)


def _is_form(request: HttpRequest, names: Collection[str]) -> bool:
    """curl gives a form's media type to whatever it sends, so the body has to begin like one."""
    start = request.body[:30].partition(b"=")[0].decode("latin-1")
    return request.content_type == "application/x-www-form-urlencoded" and start in names


def _one(name: str, values: list[Any]) -> Any:
    """A repeated `ids` is how a form sends a list."""
    if len(values) > 1 and not (name in ("ids", "background") and isinstance(values[0], str)):
        raise QueryError("This field takes one value.", name[:60])
    return values if len(values) > 1 else values[0]


def refuse_unknown(given: Collection[str], known: Collection[str]) -> None:
    for name in given:
        if name not in known:
            raise QueryError(unknown("field", name, known), name[:60])
