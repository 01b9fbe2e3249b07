"""JSON through msgspec, which also encodes the structs that predictions are made of."""

from collections.abc import Iterable
from typing import Any

import msgspec
from django.http import HttpResponse
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.renderers import BaseRenderer

encode = msgspec.json.Encoder(enc_hook=str).encode


def json_response(data: Any, status: int = 200) -> HttpResponse:
    return HttpResponse(encode(data), content_type="application/json", status=status)


class JsonRenderer(BaseRenderer):
    media_type = "application/json"
    format = "json"
    charset = None

    def render(
        self, data: Any, accepted_media_type: str | None = None, renderer_context: Any = None
    ) -> bytes:
        return b"" if data is None else encode(data)


class AlwaysJson(DefaultContentNegotiation):
    """Routes with other formats read `format` themselves, so that their errors are JSON too."""

    def select_renderer(
        self, request: Any, renderers: Iterable[Any], format_suffix: str | None = None
    ) -> Any:
        renderer = next(iter(renderers))
        return renderer, renderer.media_type
