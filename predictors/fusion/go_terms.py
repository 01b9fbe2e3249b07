"""Two modules on the homologs' annotation: a vote of their locations, and a classifier on all their terms."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from predictors.compartments import COMPARTMENTS, with_parents
from predictors.fusion.annotations import Annotations, numbered
from predictors.fusion.network import Floats, Network, Recipe, Targets, cross_fit
from predictors.location_terms import compartments_of_go
from predictors.store import Arrays, prefixed, under

PLACES = numbered(COMPARTMENTS)
SHARPNESS = 4
MAX_TERMS = 3000


def homolog_votes(annotations: Annotations) -> list[Floats]:
    """Shares by compartment among the located homologs: weighted by alignment, for the best, and evenly."""
    implied = (with_parents(compartments_of_go(term, annotations.ontology)) for term in annotations.terms)
    marks = annotations.marks(implied, PLACES)
    located = np.diff(marks.indptr)[annotations.sets] > 0
    weights = annotations.weights(SHARPNESS) * located
    best = located & (located.cumsum(axis=1) == 1)
    return [
        annotations.shares(each, marks).toarray()
        for each in (weights, best, annotations.weights(1) * located)
    ]


def closeness(annotations: Annotations) -> Floats:
    """How far the homologs can be trusted, and how much is known of the best one."""
    components = (["C"] if annotations.ontology.aspect(t) == "C" else [] for t in annotations.terms)
    has_component = annotations.marks(components, {"C": 0}).toarray()[annotations.sets, 0] > 0
    known = np.diff(annotations.holds.indptr)[annotations.sets[:, 0]]
    first = np.arange(len(known)), has_component.argmax(axis=1)
    measures = (
        annotations.own_entry,
        annotations.identity,
        annotations.coverage,
        np.log1p(annotations.bitscore) / 6,
    )
    return np.column_stack(
        [
            *(each[:, 0] for each in measures),
            *(each[first] * has_component[first] for each in measures),
            (annotations.bitscore > 0).mean(axis=1),
            has_component.mean(axis=1),
            has_component[first],
            np.log1p(known) / 3,
        ]
    )


@dataclass(frozen=True)
class GoTermClassifier:
    """Terms count with their ancestors, so that one that is newer than the model still says something."""

    terms: NDArray[np.bytes_]
    network: Network

    @classmethod
    def fit(cls, views: Sequence[Annotations], targets: Targets, recipe: Recipe) -> Self:
        """`views` are the same proteins under each regime."""
        first, counts = views[0], Counter[str]()
        candidates = numbered(sorted(set().union(*map(first.ontology.ancestors, first.terms))))
        counts.update(dict(zip(candidates, _features(first, candidates).sum(axis=0), strict=True)))
        terms = sorted(term for term, count in counts.most_common(MAX_TERMS) if count >= 2) or ["GO:0005575"]
        inputs = sparse.vstack([_features(view, numbered(terms)) for view in views], format="csr")
        return cls(np.array(terms, dtype=np.bytes_), cross_fit(inputs, targets.repeated(len(views)), recipe))

    @cached_property
    def _columns(self) -> dict[str, int]:
        return numbered(self.terms.astype(str).tolist())

    def logits(self, annotations: Annotations, folds: NDArray[np.intp] | None = None) -> Floats:
        return self.network.logits(_features(annotations, self._columns), folds)

    def to_arrays(self) -> Arrays:
        return {"terms": self.terms} | prefixed("network", self.network.to_arrays())

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        return cls(arrays["terms"], Network(**under("network", arrays)))


def _features(annotations: Annotations, columns: dict[str, int]) -> sparse.csr_array:
    marks = annotations.marks(map(annotations.ontology.ancestors, annotations.terms), columns)
    return annotations.shares(annotations.weights(SHARPNESS), marks)
