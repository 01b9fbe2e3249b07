"""The `lookup` and `enrichment` routes."""

from typing import Annotated, Any, Literal, TypedDict, cast

from django.http import HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.utils.http import content_disposition_header
from drf_spectacular.utils import extend_schema
from msgspec import Meta, Struct, structs
from rest_framework.request import Request
from rest_framework.views import APIView

from loaders.id_lists import MAX_IDS
from locdb.api import parameters as p
from locdb.api import shapes
from locdb.api.reading import requested_format, requested_release, table_response
from locdb.api.rendering import json_response
from locdb.api.rows import requested_fields
from locdb.api.schema import responses
from locdb.lists import enrichment, lookup
from locdb.lists.annotation import DEFAULT_FIELDS, write_answers
from locdb.lists.inputs import id_list_of
from locdb.lists.plot import PLOT_FORMATS, plot
from locdb.lists.posting import POST_ERRORS, read_body, request_of
from locdb.lists.scope import CHANNEL, ORGANISM, filters
from locdb.lists.sheets import SHEET_FORMATS
from locdb.search.locations import CHANNELS

Ids = Annotated[list[str | int | None], Meta(max_length=MAX_IDS)] | str
Taxon = Annotated[int, Meta(ge=1, lt=2**31, description="An NCBI taxon id.", examples=[9606])]
Channel: Any = Literal[tuple(CHANNELS)]
Status: Any = Literal[tuple(lookup.STATUSES)]
Match: Any = cast(Any, TypedDict)(
    "Match", shapes.Protein.__annotations__ | {"matched_as": Literal[lookup.MATCHED_AS]}, total=False
)


class LookupRequest(Struct, forbid_unknown_fields=True):
    """`ids` is an array, or the text of a list or a table. `column` names a table's column of identifiers."""

    ids: Annotated[Ids, Meta(examples=[["P04637", "BRCA1", "P04637-2"]])]
    taxon: Taxon | None = None
    proteome: str | None = None
    column: str | None = None


class EnrichmentRequest(LookupRequest):
    """With no `background`, it is the proteome that holds most of `ids`."""

    background: Ids | None = None
    evidence: Channel = "predicted"
    min_ri: Annotated[int, Meta(ge=1, le=10)] | None = None


class Answer(Struct):
    """`suggestions` are the gene symbols that a date may have been."""

    query: str
    status: Status
    matches: list[Match]
    notes: list[str]
    suggestions: list[str]


class Answers(Struct):
    release: str
    counts: dict[str, int]
    results: list[Answer]


class Lookup(APIView):
    """One answer for each identifier, in order. As TSV, CSV or xlsx: your table with our columns added."""

    formats = ("json", *SHEET_FORMATS)

    @extend_schema(
        operation_id="lookUp",
        parameters=[p.FIELDS, p.format_of(formats), p.RELEASE],
        request=request_of(LookupRequest),
        responses=responses(Answers, formats[:3], POST_ERRORS)
        | {(200, SHEET_FORMATS["xlsx"].media_type): {"type": "string"}},
    )
    def post(self, request: Request) -> HttpResponseBase:
        body = read_body(request._request, LookupRequest, ("fields", "format", "release"))
        format = requested_format(request, self.formats if "format" in request.GET else self.formats[:3])
        release, fields = requested_release(request), requested_fields(request.GET) or DEFAULT_FIELDS
        given = id_list_of(body.ids, "ids", body.column)
        answers = lookup.look_up(release, given.ids, filters(structs.asdict(body), ORGANISM))
        pieces = write_answers(format, release, given.table, answers, fields)
        kind = "application/json" if format == "json" else SHEET_FORMATS[format].media_type
        return StreamingHttpResponse(pieces, content_type=kind, headers={"X-Release": release.name})


class Enrich(APIView):
    """The compartments that a list is rich or poor in. As SVG, PNG or PDF: a plot."""

    tables = ("json", "tsv", "csv")
    formats = (*tables, *PLOT_FORMATS)

    @extend_schema(
        operation_id="testEnrichment",
        parameters=[p.format_of(formats), p.RELEASE],
        request=request_of(EnrichmentRequest),
        responses=responses(enrichment.Enrichment, tables, POST_ERRORS)
        | {(200, kind): {"type": "string"} for kind in PLOT_FORMATS.values()},
    )
    def post(self, request: Request) -> HttpResponseBase:
        body = read_body(request._request, EnrichmentRequest, ("format", "release"))
        format = requested_format(request, self.formats if "format" in request.GET else self.tables)
        release, options = requested_release(request), structs.asdict(body)
        ids = id_list_of(body.ids, "ids", body.column).ids
        background = None if body.background is None else id_list_of(body.background, "background").ids
        found = enrichment.enrich(
            release, ids, background, filters(options, ORGANISM), filters(options, CHANNEL)
        )
        response = json_response(found) if format == "json" else enrichment_file(found, format)
        response["X-Release"] = release.name
        return response


def enrichment_file(found: enrichment.Enrichment, format: str) -> HttpResponse:
    if format not in PLOT_FORMATS:
        return table_response(format, list(found.rows()), enrichment.COLUMNS)
    # Matplotlib's SVG has its styles inline.
    headers = {"Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'"}
    return HttpResponse(plot(found, format), content_type=PLOT_FORMATS[format], headers=headers)


def as_download(response: HttpResponseBase, name: str) -> HttpResponseBase:
    response["Content-Disposition"] = str(content_disposition_header(True, name))
    return response
