"""The pages that take sequences: prediction with its results, and search by sequence."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.conf import settings
from django.core.paginator import Paginator
from django.db.models import Count
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.views.decorators.cache import never_cache

from loaders.errors import LocdbError
from loaders.taxonomy import Taxonomy
from locdb.api.errors import Refusal
from locdb.api.reading import media_type
from locdb.catalogue.models import Protein, Release
from locdb.exports import FORMATS
from locdb.jobs import similarity
from locdb.jobs.forms import CLADES, PredictForm, SimilarForm
from locdb.jobs.models import ACTIVE, Job
from locdb.jobs.results import download, job_with, remark
from locdb.jobs.submitting import MAX_SEQUENCES, submit
from locdb.lists.api import as_download
from locdb.lists.inputs import records_of
from locdb.lists.limits import limited, refused
from locdb.lists.scope import ORGANISM, filters
from locdb.pages.reading import not_found, with_release
from locdb.search.suggest import exact_matches
from predictors.compartments import COMPARTMENTS

ROWS_PER_PAGE = 100
# Human insulin, UniProt P01308.
EXAMPLE = """>insulin OS=Homo sapiens OX=9606
MALWMRLLPLLALLALWGPDPAAAFVNQHLCGSHLVEALYLVCGERGFFYTPKTRREAED
LQVGQVELGGGPGAGSLQPLALEGSLQKRGIVEQCCTSICSLYQLENYCN
"""


def _form_arguments(request: HttpRequest) -> dict[str, Any]:
    if request.method == "POST":
        return {"data": request.POST, "files": request.FILES}
    return {"initial": {"sequences": EXAMPLE} if "example" in request.GET else {}}


@limited
def predict(request: HttpRequest) -> HttpResponseBase:
    release = Release.objects.published()
    form = PredictForm(release, **_form_arguments(request))
    context = {"form": form, "release": release, "most": MAX_SEQUENCES, "days": settings.KEEP_DAYS}
    if not form.is_valid():
        return TemplateResponse(request, "jobs/predict.html", context, status=400 if form.is_bound else 200)
    try:
        given = form.cleaned_data
        job = submit(request, given["sequences"], given["taxon"], given["method"], given.get("email", ""))
    except (LocdbError, Refusal) as error:
        return refused(request, "jobs/predict.html", error, **context)
    return redirect("jobs:job", job.token)


def of_job(view: Callable[..., HttpResponseBase]) -> Callable[..., HttpResponseBase]:
    @never_cache
    @wraps(view)
    def reader(request: HttpRequest, token: str, **arguments: Any) -> HttpResponseBase:
        # htmx asks for the progress while a job waits, and then loads the whole page again.
        if "HX-Request" in request.headers and not Job.objects.current().filter(
            token=token, status__in=ACTIVE
        ):
            return HttpResponse(headers={"HX-Refresh": "true"})
        try:
            job = job_with(token)
            if request.method == "POST":
                Job.objects.discard(job.pk)
                return redirect("jobs:predict")
            response = view(request, job, **arguments)
        except Http404 as error:
            return not_found(request, str(error))
        if isinstance(response, TemplateResponse):
            organism = dict(CLADES).get(job.taxon or 0) or Taxonomy.bundled().name(job.taxon)
            shared = {
                "job": job,
                "organism": organism,
                "formats": FORMATS,
                "release": Release.objects.published(),
            }
            response.context_data = shared | (response.context_data or {})
        return response

    return reader


@of_job
def job(request: HttpRequest, job: Job) -> HttpResponseBase:
    if job.status != Job.Status.DONE:
        return TemplateResponse(request, "jobs/waiting.html", {"remark": remark(job)})
    if (format := request.GET.get("format", "")) in FORMATS:
        return download(job, format)
    if job.total == 1:
        return TemplateResponse(request, "jobs/sequence.html", {"entry": job.sequences.get()})
    counts = dict(job.sequences.order_by().values_list("location").annotate(Count("number")))
    chosen = {"none": "", **{slug: slug for slug in COMPARTMENTS}}.get(request.GET.get("location", ""))
    sequences = job.sequences.all() if chosen is None else job.sequences.filter(location=chosen)
    context = {
        "counts": [(slug, counts[slug]) for slug in COMPARTMENTS if slug in counts],
        "not_predicted": counts.get(""),
        "rows": Paginator(sequences, ROWS_PER_PAGE).get_page(request.GET.get("page")),
    }
    return TemplateResponse(request, "jobs/job.html", context)


@of_job
def sequence(request: HttpRequest, job: Job, number: int) -> HttpResponseBase:
    if not (entry := job.sequences.filter(number=number).exclude(location=None).first()):
        raise Http404(f"This job has no result number {number}.")
    return TemplateResponse(request, "jobs/sequence.html", {"entry": entry})


@limited
@with_release
def similar(request: HttpRequest, release: Release) -> HttpResponseBase:
    arguments = _form_arguments(request)
    if request.method != "POST" and (accession := request.GET.get("accession")):
        proteome = request.GET.get("proteome")
        matches = [
            each for each in exact_matches(release, accession) if proteome in (None, "", each.proteome)
        ]
        if not matches:
            return not_found(request, f"This release has no protein “{accession}”.")
        arguments = {"data": {"sequences": f">{matches[0].accession}\n{matches[0].detail.sequence}"}}
    form = SimilarForm(release, **arguments)
    context: dict[str, Any] = {"form": form, "most": similarity.MAX_QUERIES}
    if not form.is_valid():
        return TemplateResponse(request, "jobs/similar.html", context, status=400 if form.is_bound else 200)
    given = form.cleaned_data
    try:
        cutoffs = similarity.Cutoffs(size=given["size"])
        found = similarity.find_similar(
            release, records_of(given["sequences"]), filters(given, ORGANISM), cutoffs
        )
    except (LocdbError, Refusal) as error:
        return refused(request, "jobs/similar.html", error, **context)
    if (format := request.POST.get("format", "")) in similarity.FORMATS:
        response = HttpResponse(similarity.write_hits(format, release, found), media_type(format))
        return as_download(response, f"locdb-similar.{format}")
    proteins = Protein.objects.in_bulk([pk for each in found for pk in each.proteins])
    context |= {
        "found": [
            (record, list(zip(map(proteins.get, ids), hits, strict=True))) for record, ids, hits in found
        ],
        # The download buttons send the search again, and a browser would not send a file twice.
        "again": "".join(f">{r.accession}\n{r.sequence}\n" for r, _, hits in found if hits),
    }
    return TemplateResponse(request, "jobs/similar.html", context)
