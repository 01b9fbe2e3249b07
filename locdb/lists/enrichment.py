"""Which compartments hold more, or fewer, of a list's proteins than its background would give."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from msgspec import Struct, structs

from loaders.errors import LocdbError
from locdb.catalogue.models import IDS_PER_BUILD, Build, Release
from locdb.lists.lookup import Answer, described, look_up
from locdb.lists.scope import builds_within, within
from locdb.search.errors import QueryError
from locdb.search.holdings import builds, select
from locdb.search.query import Search
from locdb.search.sql import PROTEINS, integers, where
from predictors.compartments import COMPARTMENTS

SIGNIFICANT = 0.05


class CompartmentTest(Struct):
    """`p_value` is of Fisher's exact test, two-sided. `q_value` is Benjamini and Hochberg's correction."""

    compartment: str
    count: int
    list_size: int
    background_count: int
    background_size: int
    expected: float
    fold_change: float
    p_value: float
    q_value: float

    @property
    def verdict(self) -> str:
        return "" if self.q_value >= SIGNIFICANT else "enriched" if self.fold_change > 1 else "depleted"


class Enrichment(Struct):
    """`background` is "proteome" or "given". `left_out` counts the list's identifiers by cause."""

    release: str
    proteome: str
    organism: str
    evidence: str
    min_ri: int | None
    background: str
    list_size: int
    background_size: int
    left_out: dict[str, int]
    background_left_out: dict[str, int]
    results: list[CompartmentTest]

    def rows(self) -> list[dict[str, Any]]:
        return [structs.asdict(test) for test in self.results]


COLUMNS = CompartmentTest.__struct_fields__


def enrich(
    release: Release, ids: Sequence[str], background: Sequence[str] | None, scope: Search, channel: Search
) -> Enrichment:
    """`channel` holds the `evidence` and the `min_ri` that place a protein in a compartment."""
    if channel.min_ri and channel.evidence in ("curated", "experimental"):
        raise QueryError("Only predictions have a reliability index; leave it out.", "min_ri")
    build = _main_proteome(release, ids, scope)
    scope = replace(scope, proteome=(build.proteome,))
    chosen, left_out = _proteins(look_up(release, ids, scope))
    population, background_left_out = within(release, scope), Counter[str]()
    if background is not None:
        given, background_left_out = _proteins(look_up(release, background, scope))
        left_out["not-in-background"] = len(chosen - given)
        chosen, population = chosen & given, _among(given)
    size, counts = _count(release, _among(chosen), channel)
    left_out["not-curated"] = len(chosen) - size
    if not size:
        raise LocdbError(f"No protein of the list can be tested. Left out: {described(+left_out)}.")
    background_size, background_counts = _count(release, population, channel)
    return Enrichment(
        release=release.name,
        proteome=build.proteome,
        organism=build.organism,
        evidence=channel.evidence,
        min_ri=channel.min_ri,
        background="proteome" if background is None else "given",
        list_size=size,
        background_size=background_size,
        left_out=dict(+left_out),
        background_left_out=dict(+background_left_out),
        results=_tests(size, counts, background_size, background_counts),
    )


def _main_proteome(release: Release, ids: Sequence[str], scope: Search) -> Build:
    """The one that holds most of the list. It also settles the symbols that species share."""
    candidates = builds_within(release, scope)
    if len(candidates) > 1:
        votes: Counter[int] = Counter()
        for answer in look_up(release, ids, scope):
            votes.update({match.protein // IDS_PER_BUILD for match in answer.matches})
        most = max(votes.values(), default=0)
        if not (candidates := sorted(pk for pk, count in votes.items() if count == most)):
            raise LocdbError("No identifier of the list was found.")
    if len(candidates) > 1:
        names = " and ".join(builds(release)[pk].proteome for pk in candidates[:5])
        raise QueryError(f"The list fits {names} equally. Choose the organism.", "proteome")
    return Build.objects.get(pk=candidates[0])


def _proteins(answers: Sequence[Answer]) -> tuple[set[int], Counter[str]]:
    leaders = [answer.leader for answer in answers if answer.leader]
    left_out = Counter(answer.status for answer in answers if not answer.leader)
    left_out["repeated"] = len(leaders) - len(set(leaders))
    return set(leaders), left_out


def _among(proteins: set[int]) -> str:
    return f"id = ANY({integers(sorted(proteins), 'bigint')})"


def _count(release: Release, proteins: str, channel: Search) -> tuple[int, dict[str, int]]:
    """With curated evidence, proteins that nobody has placed count on neither side.

    Lists are rich in well-studied proteins, which would otherwise make every compartment look enriched.
    """
    if channel.evidence in ("curated", "experimental"):
        proteins += f" AND {where(release, channel.condition)}"
    tests = (where(release, replace(channel, compartment=(slug,)).condition) for slug in COMPARTMENTS)
    columns = ", ".join(f"count(*) FILTER (WHERE {test})" for test in tests)
    [(size, *counts)] = select(f"SELECT count(*), {columns} FROM {PROTEINS} WHERE {proteins}")
    return size, dict(zip(COMPARTMENTS, counts, strict=True))


def _tests(size: int, counts: dict[str, int], whole: int, totals: dict[str, int]) -> list[CompartmentTest]:
    """Of the compartments that the background has, the surest first."""
    from scipy.stats import false_discovery_control, fisher_exact

    present = [(slug, counts[slug], total) for slug, total in totals.items() if total]
    tables = ([[k, size - k], [total - k, whole - size - total + k]] for _, k, total in present)
    p_values = [float(fisher_exact(table).pvalue) for table in tables]
    q_values = false_discovery_control(p_values).tolist()
    tests = [
        CompartmentTest(slug, k, size, total, whole, size * total / whole, k * whole / (size * total), p, q)
        for (slug, k, total), p, q in zip(present, p_values, q_values, strict=True)
    ]
    return sorted(tests, key=lambda test: (test.p_value, -test.fold_change))
