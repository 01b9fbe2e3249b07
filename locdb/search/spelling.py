"""Mending typos. Only a word that finds nothing is mended, so RPL3 never brings in RPL4."""

from dataclasses import replace

from rapidfuzz import process
from rapidfuzz.distance import OSA

from locdb.catalogue.models import Release, Word
from locdb.search import backends
from locdb.search.conditions import free_texts
from locdb.search.errors import QueryError
from locdb.search.fields import anywhere
from locdb.search.holdings import per_release, select
from locdb.search.parser import parse
from locdb.search.query import Search

MOST_WORDS = 8  # of a query; a longer one is a list of ids
SHORTEST_PREFIX = 3
SHORTEST_TYPO = 5  # shorter words are mostly gene symbols, one letter from another gene's
TWO_TYPOS = 8
CANDIDATES = 5


def mended(release: Release, search: Search) -> Search:
    """The search itself, unless it finds nothing and some of its words are unknown."""
    texts = free_texts(parse(search.q))
    if not 0 < len(texts) <= MOST_WORDS or backends.total(release, search.condition):
        return search
    query = search.q
    for each in sorted(texts, key=lambda each: -each.position):
        if query.startswith(each.text, each.position):  # not so for a quoted phrase, which is meant exactly
            end = each.position + len(each.text)
            query = query[: each.position] + known_word(release, each.text) + query[end:]
    try:
        parse(query)
    except QueryError:  # it has outgrown a limit
        return search
    return replace(search, q=query)


@per_release(1024)
def known_word(release: Release, word: str) -> str:
    def hits(text: str) -> int:
        return backends.total(release, anywhere(text))

    if len(word) < SHORTEST_PREFIX or not word.isalnum() or hits(word):
        return word
    if hits(f"{word}*"):
        return f"{word}*"
    if len(word) < SHORTEST_TYPO or not word.isalpha():
        return word
    # The vocabulary is shared by all releases, so each candidate is tried on this one.
    found = [(distance, -count, near) for near, distance in _nearest(word.lower()) if (count := hits(near))]
    return min(found)[2] if found else word


def _nearest(word: str) -> list[tuple[str, int]]:
    """Like Elasticsearch's suggester, this trusts the first letter; then it tries the second in its place."""
    edits = 2 if len(word) >= TWO_TYPOS else 1
    rows = select(
        f"SELECT string_agg(word, ' ' ORDER BY word) FROM {Word._meta.db_table} "
        "WHERE (word LIKE %s OR word LIKE %s) AND length(word) BETWEEN %s AND %s",
        [f"{word[0]}%", f"{word[1]}%", len(word) - edits, len(word) + edits],
    )
    words = (rows[0][0] or "").split()
    nearest = process.extract(word, words, scorer=OSA.distance, score_cutoff=edits, limit=CANDIDATES)
    return [(near, distance) for near, distance, _ in nearest]
