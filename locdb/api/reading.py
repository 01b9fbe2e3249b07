"""What the routes that read a release share: its choice, their parameters, formats and ETags."""

import hashlib
from collections.abc import Sequence
from importlib import metadata
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, HttpResponseNotModified
from drf_spectacular.utils import OpenApiParameter
from rest_framework.request import Request
from rest_framework.views import APIView

from locdb.api.errors import Problem, Refusal
from locdb.api.rendering import json_response
from locdb.catalogue.models import Release
from locdb.exports import FORMATS, Row, export
from locdb.search import cursors
from locdb.search.errors import QueryError, unknown
from locdb.search.holdings import published_release

VERSION = metadata.version("locdb")


def requested_release(request: HttpRequest | Request) -> Release:
    """That of `release`, else the cursor's, else the published one."""
    name, cursor = request.GET.get("release", "").strip(), request.GET.get("cursor")
    if name:
        if "\0" not in name and (release := Release.objects.filter(name=name).first()):
            return release
        raise Http404(f"There is no release “{name[:70]}”.")
    current = published_release()
    if cursor and (name := cursors.release_of(cursor)) != getattr(current, "name", None):
        if release := Release.objects.filter(name=name).first():
            return release
        raise Refusal(Problem(410, "gone", "This cursor's release has been dropped. Start again.", "cursor"))
    if current is None:
        raise Refusal(Problem(503, "unavailable", "No release is published yet."))
    return current


def requested_format(request: HttpRequest | Request, formats: Sequence[str]) -> str:
    """That of `format`, else the first that the Accept header names, else the route's first."""
    if name := request.GET.get("format", "").strip().lower():
        if name not in formats:
            raise QueryError(unknown("format", name, formats), "format")
        return name
    accept = request.META.get("HTTP_ACCEPT", "")
    named = (name for name in formats if name != "fasta" and media_type(name).partition(";")[0] in accept)
    return next(named, formats[0])


def media_type(format: str) -> str:
    return "application/json" if format == "json" else FORMATS[format].media_type


def table_response(format: str, rows: list[Row], columns: Sequence[str], **envelope: Any) -> HttpResponse:
    if format == "json":
        return json_response({"results": rows, **envelope})
    return HttpResponse(b"".join(export(format, rows, columns)), content_type=media_type(format))


class ReleaseView(APIView):
    """A release never changes, so the ETag is known before any work is done."""

    parameters: Sequence[OpenApiParameter] = ()
    formats: Sequence[str] = ("json", "tsv", "csv")

    def respond(self, request: HttpRequest, release: Release, format: str, **path: str) -> HttpResponseBase:
        raise NotImplementedError

    def get(self, request: Request, **path: str) -> HttpResponseBase:
        plain = request._request
        if plain.GET:
            self.refuse_unknown(plain)
        format, release = requested_format(plain, self.formats), requested_release(plain)
        identity = (VERSION, release.pk, release.created, format, plain.path, plain.META.get("QUERY_STRING"))
        tag = f'"{hashlib.blake2b(repr(identity).encode(), digest_size=12).hexdigest()}"'
        unchanged = tag in plain.META.get("HTTP_IF_NONE_MATCH", "")
        response = HttpResponseNotModified() if unchanged else self.respond(plain, release, format, **path)
        response["ETag"], response["X-Release"] = tag, release.name
        response["Cache-Control"], response["Vary"] = "no-cache", "Accept"
        return response

    def refuse_unknown(self, request: HttpRequest) -> None:
        """A misspelt filter would otherwise give every protein, and look like an answer."""
        known = [parameter.name for parameter in self.parameters]
        for name in request.GET:
            if name not in known:
                raise QueryError(unknown("parameter", name, known), name[:60])
