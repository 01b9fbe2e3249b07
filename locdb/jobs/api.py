"""The `jobs` and `similar` routes."""

from typing import Any

from django.http import HttpResponse, HttpResponseBase
from django.urls import reverse
from django.utils.cache import add_never_cache_headers
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse, extend_schema
from msgspec import Raw, structs
from rest_framework.request import Request
from rest_framework.views import APIView

from locdb.api import parameters as p
from locdb.api.errors import Problem, Refusal
from locdb.api.reading import media_type, requested_format, requested_release
from locdb.api.rendering import json_response
from locdb.api.rows import requested_fields
from locdb.api.schema import responses
from locdb.exports import FORMATS, export
from locdb.jobs import shapes, similarity
from locdb.jobs.models import Job
from locdb.jobs.results import download, job_with, remark
from locdb.jobs.submitting import submit
from locdb.lists.annotation import DEFAULT_FIELDS
from locdb.lists.inputs import records_of
from locdb.lists.posting import POST_ERRORS, read_body, refuse_unknown, request_of
from locdb.lists.scope import ORGANISM, filters
from locdb.search.errors import QueryError
from locdb.search.fields import number

PAGE_SIZE = 500

_ID = OpenApiParameter("id", {"type": "string", "pattern": "^[0-9a-f]{32}$"}, OpenApiParameter.PATH)
_START = OpenApiParameter(
    "start", {"type": "integer", "minimum": 0, "maximum": 10**6}, description="The results to skip, in JSON."
)


class Jobs(APIView):
    """Predict up to 50,000 sequences. 201 holds the results; after 202, ask at `url` until it is done."""

    @extend_schema(
        operation_id="submitJob",
        request=request_of(shapes.JobRequest),
        responses=responses(shapes.JobState, errors=POST_ERRORS, status=201)
        | responses(shapes.JobState, status=202),
    )
    def post(self, request: Request) -> HttpResponse:
        body = read_body(request._request, shapes.JobRequest)
        job = submit(request._request, body.sequences, body.taxon, body.method, body.email)
        state = _state(request, job)
        response = json_response(state, 202 if job.is_active else 201)
        response["Location"] = state.url
        return response


class JobEntry(APIView):
    formats = ("json", *FORMATS)

    @extend_schema(
        operation_id="getJob",
        parameters=[_ID, p.format_of(formats), _START],
        responses=responses(shapes.JobState, formats, [409]),
    )
    def get(self, request: Request, id: str) -> HttpResponseBase:
        """A job's progress, then its results. Any format but JSON gives them all, or 409 until then."""
        refuse_unknown(request.GET, ("format", "start"))
        format, job = requested_format(request, self.formats), job_with(id)
        if format != "json" and job.status != Job.Status.DONE:
            message = remark(job) or f"{job.done:,} of {job.total:,} sequences are done. Ask again later."
            raise Refusal(Problem(409, "not_done", message), 5 if job.is_active else None)
        try:
            start = number(request.GET.get("start", "0"), highest=10**6)
        except ValueError as error:
            raise QueryError(str(error), "start") from None
        response = json_response(_state(request, job, start)) if format == "json" else download(job, format)
        add_never_cache_headers(response)
        return response

    @extend_schema(
        operation_id="deleteJob",
        parameters=[_ID],
        responses=responses(shapes.JobState, formats=()) | {204: OpenApiResponse(description="Deleted")},
    )
    def delete(self, request: Request, id: str) -> HttpResponse:
        """Stop a job, and delete its sequences and results."""
        Job.objects.discard(job_with(id).pk)
        return HttpResponse(status=204)


def _state(request: Request, job: Job, start: int = 0) -> shapes.JobState:
    url, page = (
        request.build_absolute_uri(reverse(name, args=[job.token])) for name in ("api:job", "jobs:job")
    )
    is_done, stop = job.status == Job.Status.DONE, start + PAGE_SIZE
    lines = b"".join(export("jsonl", job.rows(start, stop))).splitlines() if is_done else []
    stored: dict[str, Any] = {
        name: getattr(job, name)
        for name in ("status", "method", "taxon", "total", "done", "created", "expires")
    }
    return shapes.JobState(
        id=job.token,
        url=url,
        page=page,
        message=remark(job),
        next=f"{url}?start={stop}" if is_done and stop < job.total else None,
        results=list(map(Raw, lines)),
        **stored,
    )


class Similar(APIView):
    """The proteins that are similar to each of up to 20 sequences, with identity, E-value and locations."""

    @extend_schema(
        operation_id="findSimilar",
        parameters=[p.FIELDS, p.format_of(similarity.FORMATS), p.RELEASE],
        request=request_of(shapes.SimilarRequest),
        responses=responses(shapes.Similar, similarity.FORMATS, POST_ERRORS),
    )
    def post(self, request: Request) -> HttpResponse:
        body = read_body(request._request, shapes.SimilarRequest, ("fields", "format", "release"))
        format, release = requested_format(request, similarity.FORMATS), requested_release(request)
        fields, scope = (
            requested_fields(request.GET) or DEFAULT_FIELDS,
            filters(structs.asdict(body), ORGANISM),
        )
        found = similarity.find_similar(release, records_of(body.sequences), scope, body, fields)
        content = similarity.write_hits(format, release, found, fields)
        return HttpResponse(content, media_type(format), headers={"X-Release": release.name})
