"""How text is cut into words, for the index and for queries alike."""

import re
from collections.abc import Iterable

LONGEST_WORD = 100  # PostgreSQL's indexes refuse very long keys

_WORD = re.compile(r"[^\W_]+")


def words_of(text: str) -> list[str]:
    return [word[:LONGEST_WORD] for word in _WORD.findall(text.lower())]


def weighted_texts(
    accession: str, entry_name: str, gene: str, synonyms: Iterable[str], name: str, organism: str
) -> list[tuple[str, str]]:
    """The texts that a protein is found by, each with its weight in PostgreSQL, from A down to D."""
    synonym_texts = [(synonym, "B") for synonym in synonyms]
    return [(accession, "A"), (entry_name, "A"), (gene, "A"), *synonym_texts, (name, "C"), (organism, "D")]


def tsvector(texts: Iterable[tuple[str, str]], vocabulary: set[str]) -> str:
    """The literal for `Protein.words`. Its words are added to `vocabulary`."""
    lexemes, position = [], 0
    for text, weight in texts:
        words = words_of(text)
        vocabulary.update(words)
        for word in words:
            position += 1
            lexemes.append(f"{word}:{position}{weight}")
        position += 1  # no phrase runs from one text into the next
    return " ".join(lexemes)
