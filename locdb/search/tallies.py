"""Browsing by compartment, organism, reliability and evidence, without reading the proteins.

The counts were summed when each build was loaded, and pages are read off the key of the placements. The
functions are those of a back end, for the conditions that `covers` accepts.
"""

from bisect import bisect_left, bisect_right

from psycopg.sql import quote

from locdb.catalogue.models import IDS_PER_BUILD, BuildCount, Placement, Release, ReleaseCount
from locdb.search import conditions as c
from locdb.search.holdings import builds_in_reach, select
from locdb.search.ordering import Hit, Order
from locdb.search.sql import PROTEINS, integers, where

NAME = "postgresql"
BUILDS_PER_QUERY = 200

_LOCATIONS = (c.Predicted, c.Curated)
_ORGANISMS = (c.InTaxon, c.InProteome)


def covers(condition: c.Condition) -> bool:
    """Whether it asks of one compartment at most, and only what the counts record."""
    leaves = list(c.leaves(condition))
    slugs = {leaf.compartment for leaf in leaves if isinstance(leaf, _LOCATIONS)}
    others = [leaf for leaf in leaves if not isinstance(leaf, _LOCATIONS + _ORGANISMS)]
    if len(slugs) > 1 or not all(isinstance(leaf, c.Equals) and leaf.column == "multiple" for leaf in others):
        return False
    return slugs <= {""} or _needs_placement(condition)


def counts(release: Release, conditions: list[c.Condition]) -> list[int]:
    shared, extras = c.factor(conditions)
    slugs = [_compartment(condition) for condition in conditions]
    by_build = any(isinstance(leaf, _ORGANISMS) for each in conditions for leaf in c.leaves(each))
    sums = ", ".join(
        f"sum(proteins) FILTER (WHERE compartment = {quote(slug)} "
        f"AND {where(release, extra, placements=True)})"
        for slug, extra in zip(slugs, extras, strict=True)
    )
    rows = _counted(release, shared, set(slugs), by_build)
    return [int(total or 0) for total in select(f"SELECT {sums} {rows}")[0]]


def organisms(release: Release, condition: c.Condition, size: int) -> list[tuple[int, int]]:
    rows = (
        f"{_counted(release, condition, {_compartment(condition)}, by_build=True)} AND taxon_id IS NOT NULL"
    )
    return select(
        f"SELECT taxon_id, sum(proteins)::bigint {rows} GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT {size:d}"
    )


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
    if not (slug := _compartment(condition)):
        return f"FROM {PROTEINS} WHERE {where(release, condition)}", "id"
    parts = c.conjuncts(condition)
    placed = [part for part in parts if all(isinstance(leaf, _LOCATIONS) for leaf in c.leaves(part))]
    tests = [f"compartment = {quote(slug)}", where(release, c.all_of(placed), placements=True)]
    if others := [part for part in parts if part not in placed]:
        tests.append(f"(SELECT {where(release, c.all_of(others))} FROM {PROTEINS} WHERE id = protein_id)")
    return f"FROM {Placement._meta.db_table} WHERE {' AND '.join(tests)}", "protein_id"


def _counted(release: Release, condition: c.Condition, slugs: set[str], by_build: bool) -> str:
    if by_build:
        builds = integers(builds_in_reach(release, condition))
        rows = f"{BuildCount._meta.db_table} WHERE build_id = ANY({builds})"
    else:
        rows = f"{ReleaseCount._meta.db_table} WHERE release_id = {release.pk:d}"
    chosen = ", ".join(map(quote, slugs))
    return f"FROM {rows} AND compartment IN ({chosen}) AND {where(release, condition, placements=True)}"


def _compartment(condition: c.Condition) -> str:
    return next((leaf.compartment for leaf in c.leaves(condition) if isinstance(leaf, _LOCATIONS)), "")


def _needs_placement(condition: c.Condition) -> bool:
    """A protein outside a compartment has no row for it, so "not in the nucleus" cannot be counted here."""
    match condition:
        case c.All(parts):
            return any(map(_needs_placement, parts))
        case c.AnyOf(parts):
            return all(map(_needs_placement, parts))
    return isinstance(condition, _LOCATIONS)
