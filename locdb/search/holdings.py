"""What a release holds. Releases never change, so each process remembers the answers."""

from collections.abc import Callable
from datetime import datetime
from functools import lru_cache, wraps
from typing import Any, TypeVar, cast

import psycopg
from django.db import connection

from locdb.catalogue.models import Build, BuildCount, GoTerm, Pointer, Release, Taxon
from locdb.search.conditions import AnyOf, Condition, HasTerm, InProteome, InTaxon, Phrase, conjuncts

Function = TypeVar("Function", bound=Callable[..., Any])


def per_release(size: int) -> Callable[[Function], Function]:
    """Cache a function whose first argument is a release. A restored database may use an id again."""

    def decorate(function: Function) -> Function:
        cached = lru_cache(size)(lambda created, *arguments: function(*arguments))

        @wraps(function)
        def remembering(release: Release, *arguments: Any) -> Any:
            return cached(release.created, release, *arguments)

        vars(remembering)["cache_clear"] = cached.cache_clear
        return cast(Function, remembering)

    return decorate


def select(sql: str, values: list[Any] | None = None) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(sql, values)
        return cursor.fetchall()


def select_prepared(sql: str, values: list[Any]) -> list[tuple[Any, ...]]:
    """For the few statements that most requests run: planned once, and answered in binary."""
    with (
        connection.cursor(),  # connects, or checks the connection
        connection.wrap_database_errors,
        psycopg.Cursor(connection.connection) as cursor,
    ):
        connection.connection.prepare_threshold = 5  # Django turns preparing off; its own cursors never ask
        return cursor.execute(sql, values, prepare=True, binary=True).fetchall()


@per_release(16)
def builds(release: Release) -> dict[int, Build]:
    chosen = release.builds.only("proteome", "protein_count", "created").order_by("pk")
    return {build.pk: build for build in chosen}


@per_release(256)
def builds_of(release: Release, proteome: str) -> list[int]:
    found = [build for build in builds(release).values() if build.proteome.lower() == proteome.lower()]
    return [build.pk for build in [build for build in found if build.proteome == proteome] or found]


@per_release(256)
def taxa_under(release: Release, taxon: int) -> dict[int, list[int]]:
    """The organisms at or below a taxon that have proteins in the release, each with its builds."""
    below = Taxon.objects.all() if taxon == 1 else Taxon.objects.filter(lineage__contains=[taxon])
    found: dict[int, list[int]] = {}
    counts = BuildCount.objects.filter(compartment="", taxon_id__in=below.values_list("pk", flat=True))
    for organism, build in counts.values_list("taxon_id", "build_id").distinct():
        if organism is not None and build in builds(release):
            found.setdefault(organism, []).append(build)
    return found


def builds_in_reach(release: Release, condition: Condition) -> list[int]:
    """In order, the builds that filters by proteome and taxon leave."""

    def reach(part: Condition) -> set[int] | None:
        match part:
            case InProteome(proteome):
                return set(builds_of(release, proteome))
            case InTaxon(taxon):
                return set().union(*taxa_under(release, taxon).values())
            case AnyOf(parts) if None not in (found := [reach(each) for each in parts]):
                return set().union(*filter(None, found))
        return None

    limits = [found for part in conjuncts(condition) if (found := reach(part)) is not None]
    return sorted(set.intersection(*limits)) if limits else list(builds(release))


@per_release(1024)
def go_terms(release: Release, condition: HasTerm) -> list[int]:
    """Words are sought in the few GO names, not in every protein that has the terms."""
    if not isinstance(phrase := condition.term, Phrase):
        return [phrase]
    table, text = GoTerm._meta.db_table, " " + " ".join(phrase.words) + ("" if phrase.prefix else " ")
    if phrase.prefix:  # the name, unlike its words, can be searched without unpacking an array
        rows = select(f"SELECT id, words FROM {table} WHERE name ILIKE %s", [f"%{phrase.words[0]}%"])
    elif len(phrase.words) > 1:
        rows = select(f"SELECT id, words FROM {table} WHERE words @> %s::text[]", [list(phrase.words)])
    else:
        return [row[0] for row in select(f"SELECT id FROM {table} WHERE words @> ARRAY[%s]", [*phrase.words])]
    return [term for term, words in rows if text in f" {' '.join(words)} "]


def published_release() -> Release | None:
    """As `Release.objects.published`, without building a query and a model for every request."""
    releases, pointer = Release._meta.db_table, Pointer._meta.db_table
    rows = select_prepared(
        f"SELECT id, created FROM {releases} WHERE id = (SELECT release_id FROM {pointer})", []
    )
    return _release(*rows[0]) if rows else None


@lru_cache(4)
def _release(pk: int, created: datetime) -> Release:
    return Release.objects.get(pk=pk, created=created)
