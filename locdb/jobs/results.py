"""What the page of a job and its route in the API both give."""

from django.http import Http404, HttpResponseBase, StreamingHttpResponse

from locdb.exports import FORMATS, PREDICT_COLUMNS, export
from locdb.jobs import signals
from locdb.jobs.models import Job
from locdb.lists.api import as_download


def job_with(token: str) -> Job:
    if job := Job.objects.current().filter(token=token).first():
        return job
    raise Http404("There is no such job. It may have expired, or been deleted.")


def remark(job: Job) -> str | None:
    """Why a job is not getting on."""
    if job.status == Job.Status.FAILED:
        return (
            "The prediction failed several times, and the site’s log says why. "
            "If you send the job again, the sequences that were finished are answered at once."
        )
    if job.is_active and not signals.has_worker():
        return "No worker is running now. The job is kept, and goes on when `locdb worker` is started."
    return None


def download(job: Job, format: str) -> HttpResponseBase:
    kind = FORMATS[format]
    pieces = export(format, job.rows(), PREDICT_COLUMNS, job.created.date())
    return as_download(
        StreamingHttpResponse(pieces, content_type=kind.media_type), f"locdb-predictions{kind.suffix}"
    )
