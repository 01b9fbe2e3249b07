"""What visitors send is kept for a while, at an address that only they know."""

import secrets
import zlib
from datetime import datetime, timedelta
from functools import cached_property
from typing import Any, Self

import msgspec
from django.conf import settings
from django.db import models, transaction
from django.utils import timezone

from loaders.id_lists import IdList
from loaders.tables import Table


def new_token() -> str:
    return secrets.token_hex(16)


def expiry() -> datetime:
    return timezone.now() + timedelta(days=settings.KEEP_DAYS)


class Submissions(models.QuerySet):
    def current(self) -> Self:
        return self.filter(expires__gt=timezone.now())

    def purge(self) -> None:
        """One at a time, so that no statement runs into the site's time limit."""
        for pk in self.filter(expires__lte=timezone.now()).values_list("pk", flat=True):
            self.discard(pk)

    @transaction.atomic
    def discard(self, pk: int) -> None:
        """A worker locks a job before its sequences. Taking them in that order too avoids a deadlock."""
        if self.select_for_update().filter(pk=pk).values_list("pk"):
            self.filter(pk=pk).delete()


class Submission(models.Model):
    token = models.TextField(unique=True, default=new_token, db_collation="C")
    created = models.DateTimeField(auto_now_add=True)
    expires = models.DateTimeField(default=expiry, db_index=True)

    objects = Submissions.as_manager()

    class Meta:
        abstract = True


class SavedList(Submission):
    """Only the input is kept, so its pages answer for any organism and release."""

    column = models.IntegerField()
    packed_table = models.BinaryField()
    packed_background = models.BinaryField()
    size = models.IntegerField()

    @classmethod
    def keep(cls, ids: IdList, background: IdList | None) -> Self | None:
        """None if there is no room."""
        cls.objects.purge()
        table, others = _pack(ids.table), _pack(background and background.ids)
        size = len(table) + len(others)
        if size + cls.objects.aggregate(used=models.Sum("size", default=0))["used"] > settings.LIST_STORAGE:
            return None
        return cls.objects.create(column=ids.column, packed_table=table, packed_background=others, size=size)

    @cached_property
    def table(self) -> Table:
        return msgspec.msgpack.decode(zlib.decompress(self.packed_table), type=Table)

    @cached_property
    def background(self) -> list[str] | None:
        return msgspec.msgpack.decode(zlib.decompress(self.packed_background))


def _pack(value: Any) -> bytes:
    return zlib.compress(msgspec.msgpack.encode(value), 1)
