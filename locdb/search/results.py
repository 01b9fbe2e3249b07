"""The results of a search: a page of them, or all."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from locdb.catalogue.models import Protein, Release
from locdb.search import backends, cursors, postgres, tallies
from locdb.search.facets import Facet, facets
from locdb.search.query import Search
from locdb.search.spelling import mended

__all__ = ["Facet", "Page", "facets", "find", "proteins", "stream"]

STREAM_BATCH = 2000


@dataclass
class Page:
    ids: list[int]
    total: int
    next_cursor: str | None
    previous_cursor: str | None
    corrected: str | None  # the query that was run instead, if a word was mended
    backend: str

    @cached_property
    def proteins(self) -> list[Protein]:
        return proteins(self.ids)


def proteins(ids: list[int]) -> list[Protein]:
    found = Protein.objects.defer("words", "go_terms").in_bulk(ids)
    return [found[pk] for pk in ids if pk in found]


def find(release: Release, search: Search, size: int = 25, cursor: str | None = None) -> Page:
    asked, search = search, mended(release, search)
    order, after = cursors.resume(cursor, release.name, search.order) if cursor else (search.order, None)
    total = backends.total(release, search.condition)
    # One hit more than the page tells whether there is another page.
    hits, backend = backends.hits(release, search.condition, order, after, size + 1) if total else ([], "")
    has_previous, has_next = after is not None, len(hits) > size
    hits = hits[:size]
    if order.backwards:
        hits, has_previous, has_next = hits[::-1], has_next, True
    return Page(
        ids=[hit.id for hit in hits],
        total=total,
        next_cursor=cursors.encode(release.name, order, hits[-1]) if hits and has_next else None,
        previous_cursor=cursors.encode(release.name, order, hits[0], True) if hits and has_previous else None,
        corrected=search.q if search.q != asked.q else None,
        backend=backend or postgres.NAME,
    )


def stream(release: Release, search: Search) -> Iterator[list[int]]:
    """The ids of the whole result, in order and in batches. They come from PostgreSQL, which is the truth."""
    search = mended(release, search)
    condition, order = search.condition, search.order
    if order.column != "proteome" or not tallies.covers(condition):
        yield from postgres.all_ids(release, condition, order, STREAM_BATCH)
        return
    after, sent, total = None, 0, backends.total(release, condition)
    while hits := tallies.hits(release, condition, order, after, STREAM_BATCH):
        yield [hit.id for hit in hits]
        after, sent = hits[-1], sent + len(hits)
    if sent != total:
        raise LookupError(f"release {release} was dropped while it was being read")
