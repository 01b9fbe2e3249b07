"""Taking a job in: known sequences are answered now, and the others are queued if there is room."""

import logging
import time
from collections.abc import Iterable
from itertools import islice
from typing import TYPE_CHECKING

import msgspec
from django.conf import settings
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.db.models import Count, Q, Sum
from django.http import HttpRequest
from django.utils.crypto import salted_hmac

from loaders.errors import LocdbError
from loaders.records import ProteinRecord
from locdb.api.errors import Problem, Refusal
from locdb.api.throttling import client_address, is_local
from locdb.jobs import mail, signals
from locdb.jobs.methods import default_method, offered, predictor_for
from locdb.jobs.models import ACTIVE, Job, JobSequence
from locdb.lists.inputs import records_of
from locdb.search.errors import QueryError
from predictors.parallel import batched

if TYPE_CHECKING:
    from predictors.pipeline import Predictor

MAX_SEQUENCES = 50_000
QUICK_SEQUENCES, QUICK_RESIDUES = 10, 5000  # still to predict, in a job of the quick lane
QUICK_JOBS = 1000  # that may wait
CLIENT_SHARE = 0.5  # of the queue, for one visitor
PATIENCE = 2  # seconds that a request waits for a quick job

logger = logging.getLogger(__name__)


def submit(
    request: HttpRequest, text: str | UploadedFile, taxon: int | None, method: str | None, email: str | None
) -> Job:
    records = list(islice(records_of(text), MAX_SEQUENCES + 1))
    if len(records) > MAX_SEQUENCES:
        raise LocdbError(f"There are more than {MAX_SEQUENCES:,} sequences. Send them in parts.")
    if not records:
        raise LocdbError("There are no sequences.")
    predictor = _predictor(method or default_method())
    client = "" if is_local(request) else salted_hmac("jobs", client_address(request)).hexdigest()
    Job.objects.purge()
    with transaction.atomic():
        job = Job.objects.create(method=predictor.name, taxon=taxon, fingerprint=predictor.fingerprint)
        _fill(job, records, predictor, client)
        signals.lock_admission()
        _check_room(job, client)
        job.status, job.client = (Job.Status.QUEUED, client) if job.waiting else (Job.Status.DONE, "")
        job.email = mail.accepted_address(request, email) if email else ""
        job.save()
        signals.announce_job()
    return _awaited(job)


def _predictor(method: str) -> "Predictor":
    if method not in (usable := offered()):
        choice = f" Choose {' or '.join(usable)}." if usable else ""
        raise QueryError(f"The method {method} needs a reference, and this site has none.{choice}", "method")
    try:
        return predictor_for(method)
    except LocdbError as error:  # a damaged model or reference, whose path is none of a visitor's business
        logger.error("Cannot predict: %s", error)
        message = f"This site cannot run the method {method} now. Its log says why."
        raise Refusal(Problem(503, "unavailable", message, "method"), 600) from error


def _fill(job: Job, records: Iterable[ProteinRecord], predictor: "Predictor", client: str) -> None:
    residues = 0
    for batch in batched(records, 1000):
        rows = []
        for record, known in zip(batch, predictor.recall(batch, job.taxon), strict=True):
            job.total += 1
            rows.append(
                JobSequence(job=job, number=job.total, record_json=msgspec.json.encode(record).decode())
            )
            if known:
                rows[-1].answer(known)
            else:
                job.waiting, residues = job.waiting + 1, residues + len(record.sequence)
        job.quick = job.waiting <= 1 or (job.waiting <= QUICK_SEQUENCES and residues <= QUICK_RESIDUES)
        _check_room(job, client)  # early too, so that a refusal comes quickly
        JobSequence.objects.bulk_create(rows)


def _check_room(job: Job, client: str) -> None:
    """Each lane has its own room, so a queue full of proteomes still takes a single sequence."""
    others = Job.objects.exclude(pk=job.pk)
    if job.total + others.aggregate(all=Sum("total", default=0))["all"] > settings.JOB_STORAGE:
        raise Refusal(
            Problem(503, "full", "This site has no room for more results. Try again tomorrow."), 86400
        )
    if not job.waiting:
        return
    if job.waiting > settings.QUEUE_SIZE:
        raise LocdbError(
            f"This site's queue takes {settings.QUEUE_SIZE:,} new sequences. Send them in parts."
        )
    measure, needed, room = (Count, 1, QUICK_JOBS) if job.quick else (Sum, job.waiting, settings.QUEUE_SIZE)
    lane = others.filter(status__in=ACTIVE, quick=job.quick)
    used = lane.aggregate(all=measure("waiting"), own=measure("waiting", filter=Q(client=client)))
    if client and used["own"] and needed + used["own"] > CLIENT_SHARE * room:
        message = "Your earlier jobs fill your share of the queue. Try again when they have finished."
        raise Refusal(Problem(429, "throttled", message), 600)
    if needed + (used["all"] or 0) > room:
        raise Refusal(Problem(503, "full", "The queue is full, so nothing was queued. Try again later."), 600)


def _awaited(job: Job) -> Job:
    """So that one request is enough for one sequence."""
    if job.is_active and job.quick and signals.has_worker():
        deadline = time.monotonic() + PATIENCE
        while job.is_active and time.monotonic() < deadline:
            time.sleep(0.03)
            job.refresh_from_db()
    return job
