"""From what is typed in the search box straight to proteins."""

import re

from loaders.identifiers import parse_identifier
from locdb.catalogue.models import IDS_PER_BUILD, Protein, Release
from locdb.catalogue.words import words_of
from locdb.search import backends
from locdb.search.conditions import all_of
from locdb.search.fields import Kind, in_texts
from locdb.search.holdings import builds, select, select_prepared
from locdb.search.ordering import Order
from locdb.search.results import proteins
from locdb.search.spelling import MOST_WORDS, known_word
from locdb.search.sql import IDENTIFIERS, integers

LONGEST = 200  # characters; no identifier that is loaded is longer
SHORTEST = 2

_PRECEDENCE = (Kind.ACCESSION.value, Kind.ENTRY_NAME.value, Kind.SECONDARY.value)


def exact_ids(release: Release, text: str) -> tuple[list[int], str]:
    """The proteins with this accession or entry name, and which of those it is.

    A demerged accession gives several. An isoform that is not loaded gives its "canonical" entry.
    """
    members = parse_identifier(text) if len(text) <= LONGEST and "\0" not in text else ()
    if not members:
        return [], ""
    keys = [text.strip().upper()]  # a private proteome's ids can look like anything
    if len(members) == 1:
        keys += [*members[0].keys, members[0].canonical]
    found: dict[tuple[int, int], list[int]] = {}
    for key, kind, protein in select_prepared(
        f"SELECT key, kind, protein_id FROM {IDENTIFIERS} WHERE key = ANY(%s::text[])", [keys]
    ):
        if kind in _PRECEDENCE and protein // IDS_PER_BUILD in builds(release):
            found.setdefault((keys.index(key), _PRECEDENCE.index(kind)), []).append(protein)
    if not found:
        return [], ""
    best = min(found)
    return sorted(found[best]), "canonical" if keys[best[0]] == members[0].canonical else _PRECEDENCE[best[1]]


def exact_matches(release: Release, text: str) -> list[Protein]:
    return proteins(exact_ids(release, text)[0])


def suggest(release: Release, text: str, size: int = 8) -> list[Protein]:
    """Proteins whose gene, accession or entry name begins so; then those with such words in their names."""
    text = text.strip()
    if not SHORTEST <= len(text) <= LONGEST or re.search(r'[\0:"*]', text):
        return []
    ids = _by_identifier(release, text.upper(), size)
    words = words_of(text)[:MOST_WORDS]
    if len(ids) < size and words:
        ids += _by_words(release, [*words[:-1], f"{words[-1]}*"], size)
        if not ids:
            ids = _by_words(release, [known_word(release, word) for word in words], size)
    return proteins(list(dict.fromkeys(ids or exact_ids(release, text)[0]))[:size])


def _by_identifier(release: Release, start: str, size: int) -> list[int]:
    """The key's own order puts RPL3 before RPL30, and lets the scan stop after a few rows."""
    listed = integers(builds(release), "bigint")
    rows = select(
        f"SELECT key, kind <> 'gene', protein_id FROM {IDENTIFIERS} WHERE key >= %s AND key < %s "
        f"AND protein_id / {IDS_PER_BUILD} = ANY({listed}) ORDER BY key LIMIT %s",
        [start, start + "\U0010ffff", 4 * size],
    )
    rows.sort(key=lambda row: (row[0] != start, row[1]))
    return list(dict.fromkeys(row[2] for row in rows))


def _by_words(release: Release, words: list[str], size: int) -> list[int]:
    condition = all_of(in_texts(("symbols", "synonyms", "name"), word) for word in words)
    return [hit.id for hit in backends.hits(release, condition, Order("proteome"), None, size)[0]]
