"""How text is cut into words, for the index and for queries alike."""

import re

LONGEST_WORD = 100  # PostgreSQL's indexes refuse very long keys

_WORD = re.compile(r"[^\W_]+")


def words_of(text: str) -> list[str]:
    return [word[:LONGEST_WORD] for word in _WORD.findall(text.lower())]
