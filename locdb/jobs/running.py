"""One turn at the queue: claim a job, predict a batch of it, and send it to the back."""

import logging
from datetime import timedelta

from django.db import InterfaceError, OperationalError, transaction
from django.db.models import F
from django.utils import timezone

from loaders.errors import LocdbError
from locdb.jobs import signals
from locdb.jobs.methods import predictor_for
from locdb.jobs.models import ACTIVE, Job, JobSequence
from locdb.lists.models import expiry

BATCH_SIZE = 100
# Turns in a row that end in an error or a dead worker. A quick job that kills the worker gives up long before
# the proteome that was running beside it would.
QUICK_ATTEMPTS, BULK_ATTEMPTS = 3, 10
MAX_RESTARTS = 3  # workers with different references would otherwise undo each other's work for ever

logger = logging.getLogger(__name__)


def take_turn(quick: bool) -> bool:
    """Whether there was a job to work on."""
    ready = Job.objects.current().filter(status__in=ACTIVE, quick=quick, turn__lte=timezone.now())
    for pk in ready.order_by("turn").values_list("pk", flat=True):
        with signals.claim(pk) as is_ours:
            if is_ours and (job := ready.filter(pk=pk).first()):
                _attempt(job)
                return True
    return False


def _attempt(job: Job) -> None:
    row = Job.objects.filter(pk=job.pk)
    if job.attempts >= (QUICK_ATTEMPTS if job.quick else BULK_ATTEMPTS) or job.restarts > MAX_RESTARTS:
        logger.error("Job %d is given up", job.pk)
        row.update(status=Job.Status.FAILED, client="")
        return
    # Counted beforehand, since a worker that is killed cannot say so.
    row.update(status=Job.Status.RUNNING, attempts=F("attempts") + 1, turn=timezone.now())
    try:
        _predict_batch(job)
    except (OperationalError, InterfaceError):
        raise
    except Exception as error:
        logger.error("Job %d met an error: %s", job.pk, error, exc_info=not isinstance(error, LocdbError))
        row.update(turn=timezone.now() + timedelta(seconds=2**job.attempts))


def _predict_batch(job: Job) -> None:
    predictor, row = predictor_for(job.method), Job.objects.filter(pk=job.pk)
    if predictor.fingerprint != job.fingerprint:
        # The reference or the model was replaced, and one result must not mix two of them.
        with transaction.atomic():
            row.update(fingerprint=predictor.fingerprint, waiting=job.total, restarts=F("restarts") + 1)
            row.filter(total__gt=BATCH_SIZE).update(quick=False)
            job.sequences.exclude(location=None).update(location=None, prediction_json="")
    waiting = job.sequences.filter(location=None)
    batch = list(waiting[:BATCH_SIZE])
    pairs = predictor.predict([each.record for each in batch], job.taxon)
    for each, (_, prediction) in zip(batch, pairs, strict=True):
        each.answer(prediction)
    with transaction.atomic():
        if not row.update(attempts=0, turn=timezone.now()):
            return  # its user has deleted it
        JobSequence.objects.bulk_update(batch, ["prediction_json", "location"])
        left = waiting.count()
        row.update(
            waiting=left, **{} if left else {"status": Job.Status.DONE, "client": "", "expires": expiry()}
        )
