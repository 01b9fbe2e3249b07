"""How alike two GO terms are: the weight of their weightiest common ancestor."""

import math
from collections import Counter
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import cache

from loaders.ontology import Ontology


@dataclass(frozen=True)
class TermMeasure:
    """A term is its own ancestor, and weighs no less than any of the others."""

    ancestors: Callable[[str], Collection[str]]
    weight: Callable[[str], float]

    def similarity(self, first: str, second: str) -> float:
        return max(map(self.weight, set(self.ancestors(first)) & set(self.ancestors(second))), default=0)


def sim_lp(ontology: Ontology) -> TermMeasure:
    return TermMeasure(ontology.ancestors, ontology.depth)


def lord(ontology: Ontology, annotations: Mapping[str, int]) -> TermMeasure:
    """Information content, from how often the reference uses each term. An unused one counts once."""
    at_or_below: Counter[str] = Counter()
    for term, count in annotations.items():
        at_or_below.update(dict.fromkeys(ontology.ancestors(term), count))
    total = max(sum(annotations.values()), 1)

    @cache
    def information(term: str) -> float:
        # Sums of 1024ths are exact, so ties between neighbours do not depend on the order of adding.
        return round(math.log(total / max(at_or_below[term], 1)) * 1024) / 1024

    return TermMeasure(ontology.ancestors, information)


EXACT_MATCH = TermMeasure(lambda term: (term,), lambda term: 1)
