"""Which back end answers: the tallies if they can, else the index if it is up and whole, else PostgreSQL."""

from collections.abc import Callable
from contextlib import suppress
from types import ModuleType
from typing import TypeVar

from django.conf import settings

from locdb.catalogue.models import Release
from locdb.search import postgres, tallies
from locdb.search.conditions import Condition
from locdb.search.errors import Unavailable
from locdb.search.holdings import per_release
from locdb.search.ordering import Hit, Order

Answer = TypeVar("Answer")


def hits(
    release: Release, condition: Condition, order: Order, after: Hit | None, size: int
) -> tuple[list[Hit], str]:
    """The next hits in an order, and the name of the server that found them."""
    return _ask(
        lambda backend: (backend.hits(release, condition, order, after, size), backend.NAME),
        order.column == "proteome" and tallies.covers(condition),
    )


def total(release: Release, condition: Condition) -> int:
    return counts(release, (condition,))[0]


@per_release(2048)
def counts(release: Release, conditions: tuple[Condition, ...]) -> list[int]:
    tallied = all(map(tallies.covers, conditions))
    return _ask(lambda backend: backend.counts(release, list(conditions)), tallied)


@per_release(512)
def organisms(release: Release, condition: Condition, size: int) -> list[tuple[int, int]]:
    return _ask(lambda backend: backend.organisms(release, condition, size), tallies.covers(condition))


def _ask(question: Callable[[ModuleType], Answer], tallied: bool) -> Answer:
    if tallied:
        return question(tallies)
    if settings.ELASTICSEARCH_URL:
        from locdb.search import elastic

        with suppress(Unavailable):
            return question(elastic)
    return question(postgres)
