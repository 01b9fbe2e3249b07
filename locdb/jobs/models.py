"""A job is its sequences. Each gets its prediction in turn, so that a stopped job goes on where it was."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import msgspec
from django.db import models
from django.utils import timezone

from loaders.records import ProteinRecord
from locdb.exports import flat_row
from locdb.exports.rows import BATCH_SIZE
from locdb.lists.models import Submission
from predictors.prediction import Prediction


class Job(Submission):
    class Status(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    method = models.TextField()
    taxon = models.IntegerField(null=True)
    fingerprint = models.TextField()  # of the predictor that made its predictions
    status = models.TextField(choices=Status, default=Status.QUEUED.value)
    total = models.IntegerField(default=0)
    waiting = models.IntegerField(default=0)
    quick = models.BooleanField(default=True)  # so little work that it has a lane of its own
    turn = models.DateTimeField(default=timezone.now)  # the job whose turn came first is served next
    attempts = models.IntegerField(default=0)  # since it last made progress
    restarts = models.IntegerField(default=0)
    client = models.TextField(blank=True)  # a keyed hash of the address, until the job ends
    email = models.TextField(blank=True)  # until the mail is sent

    class Meta:
        indexes = [
            models.Index(
                fields=["turn"], name="job_active", condition=models.Q(status__in=("queued", "running"))
            ),
            models.Index(fields=["turn"], name="job_mail", condition=~models.Q(email="")),
        ]

    @property
    def done(self) -> int:
        return self.total - self.waiting

    @property
    def is_active(self) -> bool:
        return self.status in ACTIVE

    def rows(self, start: int = 0, stop: int | None = None) -> Iterator[dict[str, Any]]:
        """The flat rows of a finished job, in short queries."""
        stop = self.total if stop is None else min(stop, self.total)
        for first in range(start, stop, BATCH_SIZE):
            last = min(first + BATCH_SIZE, stop)
            batch = list(self.sequences.filter(number__gt=first, number__lte=last))
            if len(batch) < last - first:  # a download must break off, and not look whole
                raise Job.DoesNotExist("the job was deleted while it was read")
            for each in batch:
                yield flat_row(each.record, each.prediction, taxon=self.taxon or each.record.taxon)


ACTIVE = (Job.Status.QUEUED, Job.Status.RUNNING)


class JobSequence(models.Model):
    pk = models.CompositePrimaryKey("job_id", "number")
    job = models.ForeignKey(Job, models.CASCADE, related_name="sequences", db_index=False)
    number = models.IntegerField()  # in the input, from 1
    record_json = models.TextField()
    prediction_json = models.TextField(blank=True)  # empty while it waits
    location = models.TextField(null=True)  # of the first call, or empty; null while it waits

    class Meta:
        ordering = ["number"]
        indexes = [
            models.Index(
                fields=["job", "number"], name="jobsequence_waiting", condition=models.Q(location=None)
            )
        ]

    @cached_property
    def record(self) -> ProteinRecord:
        return msgspec.json.decode(self.record_json, type=ProteinRecord)

    @cached_property
    def prediction(self) -> Prediction:
        return msgspec.json.decode(self.prediction_json, type=Prediction)

    def answer(self, prediction: Prediction) -> None:
        self.prediction_json = msgspec.json.encode(prediction).decode()
        self.location = prediction.calls[0].compartment if prediction.calls else ""
