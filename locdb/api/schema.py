"""The OpenAPI schema. Routes describe their bodies with msgspec structs, as the rest of locdb does."""

from collections.abc import Callable, Iterable
from http import HTTPStatus
from typing import Any, TypeVar

import msgspec
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse, extend_schema, extend_schema_view

from locdb.api.errors import Error
from locdb.api.parameters import VERSION_HEADERS
from locdb.api.reading import media_type

View = TypeVar("View", bound=type)
_REFERENCE = "#/components/schemas/{name}"
_structs: set[type] = set()


def schema_of(struct: type) -> dict[str, Any]:
    _structs.add(struct)
    return {"$ref": _REFERENCE.format(name=struct.__name__)}


def responses(
    struct: type, formats: Iterable[str] = ("json",), errors: Iterable[int] = (), status: int = 200
) -> dict[Any, Any]:
    """For `extend_schema`: a struct, the other formats, the errors of every route and any further ones."""
    bodies = {
        (status, media_type(name).partition(";")[0]): schema_of(struct)
        if name == "json"
        else {"type": "string"}
        for name in formats
    }
    found = {key: OpenApiResponse(body, HTTPStatus(status).phrase) for key, body in bodies.items()}
    for code in sorted({400, 404, 429, 503, *errors}):
        found[code, "application/json"] = OpenApiResponse(schema_of(Error), HTTPStatus(code).phrase)
    return found | {
        414: OpenApiResponse(description="The address is over 8,000 bytes, so the web server refused it.")
    }


def documented(
    name: str, struct: type, *more: OpenApiParameter, errors: Iterable[int] = ()
) -> Callable[[View], View]:
    """Describe a `ReleaseView` from its own `parameters` and `formats`."""

    def describe(view: Any) -> Any:
        answers = responses(struct, view.formats, errors) | {304: OpenApiResponse(description="Not Modified")}
        parameters = [*view.parameters, *more, *VERSION_HEADERS]
        get = extend_schema(operation_id=name, parameters=parameters, responses=answers)
        return extend_schema_view(get=get)(view)

    return describe


def add_structs(result: dict[str, Any], **context: Any) -> dict[str, Any]:
    _, components = msgspec.json.schema_components(sorted(_structs, key=str), ref_template=_REFERENCE)
    result.setdefault("components", {}).setdefault("schemas", {}).update(msgspec.to_builtins(components))
    return result
