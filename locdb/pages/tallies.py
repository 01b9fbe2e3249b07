"""Counts by compartment, from the tables that a build fills."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

from django.db.models import Q, QuerySet, Sum

from locdb.pages.wording import CONFIDENT
from predictors.compartments import COMPARTMENTS


@dataclass(frozen=True)
class Tally:
    """The proteins of one compartment. With an empty `slug`, the proteins that have any location."""

    slug: str = ""
    predicted: int = 0
    confident: int = 0
    with_curated: int = 0
    with_experimental: int = 0

    @property
    def is_child(self) -> bool:
        return bool(COMPARTMENTS[self.slug].parent)


def tally(counts: QuerySet[Any]) -> dict[str, Tally]:
    """Sums rows of BuildCount or ReleaseCount."""
    rows = counts.values_list("compartment").annotate(
        predicted=Sum("proteins", filter=Q(reliability_index__gt=0), default=0),
        confident=Sum("proteins", filter=Q(reliability_index__gte=CONFIDENT), default=0),
        with_curated=Sum("proteins", filter=Q(curated=True), default=0),
        with_experimental=Sum("proteins", filter=Q(experimental=True), default=0),
    )
    return {row[0]: Tally(*row) for row in rows}


def chart(tallies: Mapping[str, Tally], slugs: Collection[str] = ()) -> dict[str, Any]:
    """The context of partials/chart.html: the compartments that hold proteins, and `slugs` in any case."""
    rows = [tallies.get(slug, Tally(slug)) for slug in COMPARTMENTS if slug in tallies or slug in slugs]
    return {
        "rows": rows,
        "longest": max((row.predicted for row in rows), default=0),
        "overall": tallies.get("", Tally()),
        "confident": CONFIDENT,
    }
