"""The order of results. It is the same on both back ends, so a cursor from one serves on the other."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from locdb.search.conditions import Condition, Equals, FreeText
from locdb.search.fields import Kind, in_texts, known_as

TEXT_COLUMNS = ("accession", "gene", "name", "organism", "location")
NUMBER_COLUMNS = ("length", "reliability_index")
SORTS = (
    "relevance",
    *(sign + name for name in ("proteome", *TEXT_COLUMNS, *NUMBER_COLUMNS) for sign in ("", "-")),
)
RANKED_TERMS = 12  # a longer query is a list, which ranking would only slow down

Ranking = tuple[tuple[Condition, int], ...]


class Hit(NamedTuple):
    """A protein's place in an order. The value is the negated score for relevance, and 0 for proteome."""

    value: str | int
    id: int


@dataclass(frozen=True)
class Order:
    column: str
    descending: bool = False
    ranking: Ranking = ()
    backwards: bool = False  # walking towards the first page

    def turned(self) -> "Order":
        return replace(self, backwards=True)

    @property
    def falling(self) -> bool:
        return self.descending != self.backwards

    @property
    def missing(self) -> str | int:
        """Stands in for an empty value, so that those come last whichever way the column is sorted."""
        if self.column in TEXT_COLUMNS:
            return "" if self.descending else "~"
        return 0 if self.descending else 99


def ranking(texts: list[FreeText]) -> Ranking:
    """Points for where the text is found.

    Scores such as BM25 depend on the whole index. They would shift as the next release is indexed, and with
    them the pages under an open cursor.
    """
    sought = [each.text for each in texts[:RANKED_TERMS]]
    points: list[tuple[Condition, int]] = [(Equals("reviewed", True), 1)]
    for text in sought:
        points += [
            (known_as([Kind.ACCESSION, Kind.ENTRY_NAME, Kind.GENE], text), 32),
            (known_as([Kind.SECONDARY, Kind.SYNONYM, Kind.CROSS_REFERENCE], text), 16),
        ]
    plain = [text for text in sought if "?" not in text and "*" not in text.rstrip("*")]
    for text in plain:
        points += [(in_texts(("name",), text), 4), (in_texts(("symbols", "synonyms", "organism"), text), 2)]
    whole = " ".join(text.rstrip("*") for text in plain)
    points.append((Equals("name", whole.lower()), 24))
    if len(plain) > 1:
        points.append((in_texts(("name",), whole), 8))
    return tuple(points)
