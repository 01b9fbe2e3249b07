"""The PostgreSQL back end, which can answer any query."""

from collections.abc import Iterator

from django.db import connection
from psycopg.sql import quote

from locdb.catalogue.models import IDS_PER_BUILD, Release
from locdb.search.conditions import Condition, factor
from locdb.search.holdings import builds_in_reach, select
from locdb.search.ordering import Hit, Order
from locdb.search.sql import PROTEINS, integers, sort_value, where

NAME = "postgresql"


def hits(release: Release, condition: Condition, order: Order, after: Hit | None, size: int) -> list[Hit]:
    return list(map(Hit._make, select(f"{_sorted(release, condition, order, after)} LIMIT {size:d}")))


def all_ids(release: Release, condition: Condition, order: Order, size: int) -> Iterator[list[int]]:
    """The server holds the sorted ids, with no transaction open, while they are fetched in pieces."""
    with connection.chunked_cursor() as cursor:
        cursor.execute(_sorted(release, condition, order, None))
        while rows := cursor.fetchmany(size):
            yield [row[1] for row in rows]


def counts(release: Release, conditions: list[Condition]) -> list[int]:
    shared, extras = factor(conditions)
    columns = ", ".join(f"count(*) FILTER (WHERE {where(release, extra)})" for extra in extras)
    return list(select(f"SELECT {columns} {_matching(release, shared)}")[0])


def organisms(release: Release, condition: Condition, size: int) -> list[tuple[int, int]]:
    """The taxa with most hits, each with its count."""
    rows = f"{_matching(release, condition)} AND taxon_id IS NOT NULL"
    return select(f"SELECT taxon_id, count(*) {rows} GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT {size:d}")


def _matching(release: Release, condition: Condition) -> str:
    builds = builds_in_reach(release, condition) or [0]
    ids = f"id >= {builds[0] * IDS_PER_BUILD} AND id < {(builds[-1] + 1) * IDS_PER_BUILD}"
    return (
        f"FROM {PROTEINS} WHERE {ids} AND build_id = ANY({integers(builds)}) AND {where(release, condition)}"
    )


def _sorted(release: Release, condition: Condition, order: Order, after: Hit | None) -> str:
    value, rows = sort_value(release, order), _matching(release, condition)
    beyond, direction = ("<", "DESC") if order.falling else (">", "ASC")
    if order.column == "proteome":
        return (
            f"SELECT 0, id {rows} {f'AND id {beyond} {after.id:d}' if after else ''} ORDER BY id {direction}"
        )
    if after:
        rows += f" AND ({value}, id) {beyond} ({quote(after.value)}, {after.id:d})"
    return f"SELECT {value}, id {rows} ORDER BY 1 {direction}, id {direction}"
