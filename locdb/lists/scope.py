"""The part of a release that a list or a sequence is compared with."""

from collections.abc import Mapping
from typing import Any

from locdb.catalogue.models import Release
from locdb.search.errors import QueryError
from locdb.search.holdings import builds_in_reach
from locdb.search.query import Search
from locdb.search.sql import integers, where

ORGANISM = ("taxon", "proteome")
CHANNEL = ("evidence", "min_ri")


def filters(given: Mapping[str, Any], names: tuple[str, ...]) -> Search:
    """These of the search's filters, from a query string, a request's body or a command's options."""
    return Search.from_params({name: given[name] for name in names if given.get(name) is not None})


def builds_within(release: Release, scope: Search) -> list[int]:
    if builds := builds_in_reach(release, scope.condition):
        return builds
    chosen = " and ".join(f"{name} {value[:70]}" for name, value in scope.params().items())
    message = f"Release {release.name} has no protein of {chosen or 'any organism'}."
    raise QueryError(message, "proteome" if scope.proteome else "taxon")


def within(release: Release, scope: Search) -> str:
    """As an SQL test of a protein's row."""
    return f"build_id = ANY({integers(builds_within(release, scope))}) AND {where(release, scope.condition)}"
