"""The Elasticsearch back end. It raises `Unavailable` whenever PostgreSQL should answer instead."""

import logging
import time
from collections.abc import Iterable
from typing import Any

from django.conf import settings
from elasticsearch import ApiError, BadRequestError, TransportError, dsl
from elasticsearch.dsl.query import Query

from locdb.catalogue.models import Release
from locdb.search import conditions as c
from locdb.search import holdings, placings
from locdb.search.documents import INDEX, build_key, client, placing_of
from locdb.search.errors import Unavailable
from locdb.search.ordering import Hit, Order

NAME = "elasticsearch"
TIMEOUT = 2.0  # seconds to wait for an answer
RECHECK = 5.0  # seconds to trust that the index is whole, or that it is not
MOST_PLACINGS = 10_000  # there are fewer than 100 ways to be in a compartment

logger = logging.getLogger(__name__)
_verdicts: dict[tuple[Any, ...], tuple[bool, float]] = {}


def hits(release: Release, condition: c.Condition, order: Order, after: Hit | None, size: int) -> list[Hit]:
    direction = "desc" if order.falling else "asc"
    search = _search(release, condition)[:size].source(False).extra(stored_fields="_none_")
    keys: list[dict[str, Any]] = [{"id": direction}]
    sign = -1 if (ranked := order.column == "relevance") else 1
    if ranked:
        points = [dsl.Q("constant_score", filter=query(release, test), boost=n) for test, n in order.ranking]
        search = search.query("bool", should=points, minimum_should_match=0)
        keys.insert(0, {"_score": "asc" if order.falling else "desc"})
    elif order.column != "proteome":
        keys.insert(0, {order.column: {"order": direction, "missing": order.missing}})
    if after:
        search = search.extra(search_after=[sign * after.value, after.id][-len(keys) :])
    found = _ask(release, search.sort(*keys), "hits.hits.sort").get("hits", {}).get("hits", [])
    places = [[0, *hit["sort"]][-2:] for hit in found]
    return [Hit(-round(value) if ranked else value, pk) for value, pk in places]


def counts(release: Release, conditions: list[c.Condition]) -> list[int]:
    placed, among = zip(*map(placings.split, conditions), strict=True)
    if len(conditions) > 1 and len(set(among)) == 1:  # one pass over the hits, instead of one for each count
        buckets = _terms(release, among[0], "placings", MOST_PLACINGS)
        table = placings.table_of((placing_of(label), count) for label, count in buckets)
        return [placings.count(table, each) for each in placed]
    shared, extras = c.factor(conditions)
    search = _search(release, shared)[:0]
    search.aggs.bucket("each", "filters", filters={str(n): query(release, e) for n, e in enumerate(extras)})
    each = _ask(release, search, "aggregations")["aggregations"]["each"]["buckets"]
    return [each[str(n)]["doc_count"] for n in range(len(extras))]


def organisms(release: Release, condition: c.Condition, size: int) -> list[tuple[int, int]]:
    return [(int(taxon), count) for taxon, count in _terms(release, condition, "taxon_id", size)]


def _terms(release: Release, condition: c.Condition, field: str, size: int) -> list[tuple[str, int]]:
    search = _search(release, condition)[:0]
    search.aggs.bucket("each", "terms", field=field, size=size)
    buckets = _ask(release, search, "aggregations")["aggregations"]["each"]["buckets"]
    return [(bucket["key"], bucket["doc_count"]) for bucket in buckets]


def query(release: Release, condition: c.Condition) -> Query:
    match condition:
        case c.All(parts):
            return dsl.Q("bool", filter=[query(release, part) for part in parts])
        case c.AnyOf(parts):
            return _any_of(query(release, part) for part in parts)
        case c.Not(part):
            return dsl.Q("bool", must_not=[query(release, part)])
        case c.FreeText(meaning=meaning):
            return query(release, meaning)
        case c.Predicted("", lowest, highest):
            return dsl.Q("range", reliability_index={"gte": lowest, "lte": highest})
        case c.Predicted(slug, 1, 10):
            return dsl.Q("term", predicted=slug)
        case c.Predicted(slug, lowest, highest):
            return dsl.Q("terms", calls=[f"{slug}:{index}" for index in range(lowest, highest + 1)])
        case c.Curated(slug, experimental):
            field = "experimental" if experimental else "curated"
            return dsl.Q({"term": {field: slug}} if slug else {"exists": {"field": field}})
        case c.Equals(column, value):
            return dsl.Q({"term": {column: value}})
        case c.Length(lowest, highest):
            return dsl.Q("range", length={"gte": lowest, "lte": highest})
        case c.InTaxon(taxon):
            return dsl.Q("terms", taxon_id=list(holdings.taxa_under(release, taxon)))
        case c.InProteome(proteome):
            return _in_builds(release, holdings.builds_of(release, proteome))
        case c.KnownAs(kinds, pattern):
            how, value = (
                ("wildcard", pattern.replace("\\", "\\\\")) if condition.has_wildcards else ("term", pattern)
            )
            return _any_of(dsl.Q({how: {f"identifiers.{kind}": value}}) for kind in kinds)
        case c.Phrase(texts, words, prefix):
            how = "prefix" if prefix else "match_phrase" if len(words) > 1 else "term"
            return _any_of(dsl.Q({how: {f"words.{text}": " ".join(words)}}) for text in texts)
        case c.HasTerm():
            return dsl.Q("terms", go_terms=holdings.go_terms(release, condition))
    raise TypeError(condition)


def _any_of(queries: Iterable[Query]) -> Query:
    should = list(queries)
    return dsl.Q("bool", should=should, minimum_should_match=1) if should else dsl.Q("match_none")


def _in_builds(release: Release, builds: Iterable[int]) -> Query:
    known = holdings.builds(release)
    return dsl.Q("terms", build=[build_key(known[build]) for build in builds])


@holdings.per_release(16)
def _in_release(release: Release) -> Query:
    return _in_builds(release, holdings.builds(release))


def _search(release: Release, condition: c.Condition) -> dsl.Search:
    if not is_whole(release):
        raise Unavailable
    filters = [_in_release(release), query(release, condition)]
    return dsl.Search().query("bool", filter=filters).extra(track_total_hits=False)


def is_whole(release: Release) -> bool:
    """An index that lacks a build would answer without an error, and wrongly."""
    whole, checked = _verdicts.get(_verdict_key(release), (False, -RECHECK))
    if time.monotonic() - checked >= RECHECK:
        search = dsl.Search().filter(_in_release(release)).extra(size=0, track_total_hits=True)
        whole = _ask(release, search, "hits.total")["hits"]["total"]["value"] == release.protein_count
        _verdicts[_verdict_key(release)] = whole, time.monotonic()
        if not whole:
            logger.warning(
                "The index lacks part of release %s, so PostgreSQL answers. Run `locdb reindex`.", release
            )
    return whole


def _ask(release: Release, search: dsl.Search, wanted: str) -> dict[str, Any]:
    try:
        return (
            client()
            .options(request_timeout=TIMEOUT)
            .search(
                index=INDEX, body=search.to_dict(), filter_path=wanted, allow_partial_search_results=False
            )
            .body
        )
    except (ApiError, TransportError) as error:
        logger.warning("The search server failed, so PostgreSQL answers: %s", error)
        if not isinstance(
            error, BadRequestError
        ):  # a query that it finds too complex says nothing of its health
            _verdicts[_verdict_key(release)] = False, time.monotonic()
        raise Unavailable from error


def _verdict_key(release: Release) -> tuple[Any, ...]:
    return settings.ELASTICSEARCH_URL, release.pk, release.created
