"""The `proteins` routes."""

from collections.abc import Iterable, Iterator
from itertools import chain
from urllib.parse import quote, urlencode

import msgspec
from django.http import Http404, HttpRequest, HttpResponseBase, StreamingHttpResponse
from django.urls import reverse

from locdb.api import parameters as p
from locdb.api import shapes
from locdb.api.errors import Problem, Refusal
from locdb.api.reading import ReleaseView, media_type, table_response
from locdb.api.rendering import encode, json_response
from locdb.api.rows import DETAILS, FIELDS, flat_rows, requested_fields, rows_for
from locdb.api.schema import documented
from locdb.catalogue.models import IDS_PER_BUILD, Release
from locdb.exports import FASTA_COLUMNS, PROTEIN_COLUMNS, Row, export
from locdb.search import backends, holdings
from locdb.search.fields import number
from locdb.search.query import QueryError, Search
from locdb.search.results import find, stream
from locdb.search.spelling import mended
from locdb.search.suggest import exact_ids

FORMATS = ("json", "tsv", "csv", "fasta")

# What the stored JSON adds to a protein's flat row. Raw values pass through without being parsed.
_STORED = {
    column: msgspec.json.Decoder(msgspec.defstruct(column, [(name, msgspec.Raw) for name in names])).decode
    for column, names in shapes.STORED.items()
}
_WHOLE = (*FIELDS, *DETAILS[1:])


@documented("searchProteins", shapes.ProteinPage, *p.PAGE_HEADERS, errors=[410])
class ProteinList(ReleaseView):
    """A page of the proteins that a query and filters find. Follow `next`, or the `Link` header, for more."""

    parameters = (*p.FILTERS, p.FIELDS, p.format_of(FORMATS), p.SIZE, p.CURSOR, p.RELEASE)
    formats = FORMATS

    def respond(self, request: HttpRequest, release: Release, format: str, **path: str) -> HttpResponseBase:
        columns = _columns(request, format)
        page = find(release, Search.from_params(request.GET), _size(request), request.GET.get("cursor"))
        links = {"next": _at(request, page.next_cursor), "prev": _at(request, page.previous_cursor)}
        envelope = {"next": links["next"], "previous": links["prev"], "total": page.total}
        envelope |= {"release": release.name, "corrected_query": page.corrected}
        response = table_response(format, rows_for(format, page.ids, columns), columns, **envelope)
        if any(links.values()):
            response["Link"] = ", ".join(f'<{url}>; rel="{name}"' for name, url in links.items() if url)
        return _with_total(response, page.total, page.corrected)


@documented("streamProteins", shapes.ProteinStream, p.TOTAL)
class ProteinStream(ReleaseView):
    """The whole result of a search, as one download."""

    formats = (*FORMATS, "parquet")
    parameters = (*p.FILTERS, p.FIELDS, p.format_of(formats), p.RELEASE)

    def respond(self, request: HttpRequest, release: Release, format: str, **path: str) -> HttpResponseBase:
        asked, columns = Search.from_params(request.GET), _columns(request, format)
        search = mended(release, asked)
        total = backends.total(release, search.condition)
        ids = stream(release, search) if request.method == "GET" else iter(())
        # Once the first byte is sent, a failure can no longer be told in the error format.
        batches = (rows_for(format, batch, columns) for batch in chain([next(ids, [])], ids))
        pieces = (
            _json(release, batches)
            if format == "json"
            else export(format, chain.from_iterable(batches), columns)
        )
        response = StreamingHttpResponse(pieces, content_type=media_type(format))
        response["Content-Disposition"] = f'attachment; filename="locdb-{release.name}.{format}"'
        return _with_total(response, total, search.q if search.q != asked.q else None)


@documented("getProtein", shapes.ProteinWithEvidence, p.ACCESSION, errors=[300])
class ProteinEntry(ReleaseView):
    """One protein, with all its evidence. An id that stands for several gets 300, with their addresses."""

    parameters = (p.FIELDS, p.format_of(FORMATS), p.ONE_PROTEOME, p.RELEASE)
    formats = FORMATS

    def respond(self, request: HttpRequest, release: Release, format: str, **path: str) -> HttpResponseBase:
        typed = path["accession"]
        ids, matched_as = exact_ids(release, typed.removesuffix("/"))
        if proteome := request.GET.get("proteome", "").strip():
            ids = [pk for pk in ids if pk // IDS_PER_BUILD in holdings.builds_of(release, proteome)]
        if not ids:
            raise Http404(f"Release {release.name} has no protein “{typed[:60]}”.")
        pk = _only(request, ids, typed)
        if format != "json":
            columns = _columns(request, format)
            return table_response(format, flat_rows([pk], columns), columns)
        chosen = requested_fields(request.GET)
        [row] = flat_rows([pk], chosen or _WHOLE)
        if not chosen:
            for column, decode in _STORED.items():
                row |= msgspec.structs.asdict(decode(row.pop(column)))
            row["curated"] = msgspec.Raw(row.pop("curated_json"))
        return json_response(row | {"query": typed, "matched_as": matched_as, "release": release.name})


def _only(request: HttpRequest, ids: list[int], typed: str) -> int:
    """A protein that several proteomes share is one protein, and its first copy serves."""
    if len(ids) == 1:
        return ids[0]
    distinct: dict[tuple[str, int], tuple[int, str]] = {}
    for pk, row in zip(ids, flat_rows(ids, ("accession", "sequence_digest", "proteome")), strict=True):
        distinct.setdefault((row["accession"], row["sequence_digest"]), (pk, row["proteome"]))
    # A private proteome's ids may differ by case alone.
    found = {key: value for key, value in distinct.items() if key[0] == typed} or distinct
    if len(found) == 1:
        return found.popitem()[1][0]
    urls = [
        reverse("api:protein", args=[accession], query=request.GET.dict() | {"proteome": proteome})
        for (accession, _), (_, proteome) in found.items()
    ]
    matches = list(map(request.build_absolute_uri, urls))
    raise Refusal(Problem(300, "ambiguous", f"{typed} stands for {len(urls)} proteins.", matches=matches))


def _columns(request: HttpRequest, format: str) -> tuple[str, ...]:
    chosen = requested_fields(request.GET)
    return FASTA_COLUMNS if format == "fasta" else chosen or PROTEIN_COLUMNS


def _size(request: HttpRequest) -> int:
    try:
        return number(request.GET.get("size", "").strip() or str(p.DEFAULT_SIZE), 1, p.MAX_SIZE)
    except ValueError as error:
        raise QueryError(f"{error} For more at once, use proteins/stream.", "size") from None


def _at(request: HttpRequest, cursor: str | None) -> str | None:
    query = urlencode(dict(request.GET.lists()) | {"cursor": [cursor]}, doseq=True)
    return request.build_absolute_uri(f"{request.path}?{query}") if cursor else None


def _with_total(response: HttpResponseBase, total: int, corrected: str | None) -> HttpResponseBase:
    response["X-Total-Results"] = str(total)
    if corrected:
        response["X-Corrected-Query"] = quote(corrected)[:2000]  # proxies refuse long headers
    return response


def _json(release: Release, batches: Iterable[list[Row]]) -> Iterator[bytes]:
    yield b'{"release":%s,"results":[' % encode(release.name)
    for count, batch in enumerate(batches):
        yield b"," * bool(count) + encode(batch)[1:-1]
    yield b"]}"
