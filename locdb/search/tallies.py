"""Browsing by compartment, organism, reliability and evidence, without reading the proteins.

The counts were summed when each build was loaded, and pages are read off the key of the placements. The
functions are those of a back end, for the conditions that `covers` accepts.
"""

from bisect import bisect_left, bisect_right

from psycopg.sql import quote

from locdb.catalogue.models import IDS_PER_BUILD, BuildCount, Placement, Release, ReleaseCount
from locdb.search import conditions as c
from locdb.search import placings
from locdb.search.holdings import builds_in_reach, per_release, select
from locdb.search.ordering import Hit, Order
from locdb.search.sql import PROTEINS, integers, where

NAME = "postgresql"
BUILDS_PER_QUERY = 200


def covers(condition: c.Condition) -> bool:
    """Whether it asks of one compartment at most, and only what the counts record."""
    _, rest = placings.split(condition)
    return all(isinstance(leaf, c.InTaxon | c.InProteome) for leaf in c.leaves(rest))


def counts(release: Release, conditions: list[c.Condition]) -> list[int]:
    parts = list(map(placings.split, conditions))
    slugs = frozenset(placings.compartment_of(placed) for placed, _ in parts)
    return [placings.count(_table(release, among, slugs), placed) for placed, among in parts]


@per_release(256)
def _table(release: Release, among: c.Condition, slugs: frozenset[str]) -> placings.Table:
    rows = _build_counts(release, among)
    if among == c.EVERYTHING:
        rows = f"{ReleaseCount._meta.db_table} WHERE release_id = {release.pk:d}"
    columns = ", ".join(placings.Placing._fields)
    found = select(
        f"SELECT {columns}, sum(proteins)::bigint FROM {rows} "
        f"AND compartment IN ({', '.join(map(quote, slugs))}) GROUP BY {columns}"
    )
    return placings.table_of((placings.Placing(*row[:-1]), row[-1]) for row in found)


def organisms(release: Release, condition: c.Condition, size: int) -> list[tuple[int, int]]:
    return select(
        f"SELECT taxon_id, sum(proteins)::bigint FROM {_build_counts(release, condition)} "
        f"AND compartment = {quote(placings.compartment_of(condition))} AND taxon_id IS NOT NULL "
        f"GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT {size:d}"
    )


def _build_counts(release: Release, condition: c.Condition) -> str:
    builds, test = integers(builds_in_reach(release, condition)), where(release, condition, placements=True)
    return f"{BuildCount._meta.db_table} WHERE build_id = ANY({builds}) AND {test}"


def hits(release: Release, condition: c.Condition, order: Order, after: Hit | None, size: int) -> list[Hit]:
    """A page in the order by proteome. Going build by build skips the rows of other releases unread."""
    builds = builds_in_reach(release, condition)
    if after:
        start = after.id // IDS_PER_BUILD
        builds = (
            builds[: bisect_right(builds, start)] if order.falling else builds[bisect_left(builds, start) :]
        )
    if order.falling:
        builds.reverse()
    beyond, direction = ("<", "DESC") if order.falling else (">", "ASC")
    rows, key = _walk(release, condition)
    ids: list[tuple[int]] = []
    for first in range(0, len(builds), BUILDS_PER_QUERY):
        starts = [build * IDS_PER_BUILD for build in builds[first : first + BUILDS_PER_QUERY]]
        ids += select(f"""
            SELECT id FROM unnest({integers(starts, "bigint")}) WITH ORDINALITY AS build (start, turn),
            LATERAL (
                SELECT {key} AS id {rows} AND {key} >= start AND {key} < start + {IDS_PER_BUILD}
                {f"AND {key} {beyond} {after.id:d}" if after else ""} ORDER BY 1 {direction} LIMIT {size:d}
            ) page ORDER BY turn, id {direction} LIMIT {size - len(ids):d}""")
        if len(ids) == size:
            break
    return [Hit(0, row[0]) for row in ids]


def _walk(release: Release, condition: c.Condition) -> tuple[str, str]:
    """The rows to walk through, and their column of protein ids."""
    if not (slug := placings.compartment_of(condition)):
        return f"FROM {PROTEINS} WHERE {where(release, condition)}", "id"
    tests = [f"compartment = {quote(slug)}"]
    for part in c.conjuncts(condition):
        if all(isinstance(leaf, c.Predicted | c.Curated) for leaf in c.leaves(part)):
            tests.append(where(release, part, placements=True))
        else:  # in here a name means the protein's column
            tests.append(f"(SELECT {where(release, part)} FROM {PROTEINS} WHERE id = protein_id)")
    return f"FROM {Placement._meta.db_table} WHERE {' AND '.join(tests)}", "protein_id"
