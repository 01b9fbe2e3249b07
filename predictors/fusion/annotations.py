"""The GO terms of a batch's homologs, as sparse matrices."""

from collections.abc import Collection, Iterable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from loaders.ontology import Ontology
from predictors.observation import Observation

HOMOLOGS = 10  # the best ones, whose annotation is read


def incidence(rows: Iterable[Iterable[str]], columns: Mapping[str, int]) -> csr_array:
    """A 1 where a row holds a column's name."""
    found = [[columns[name] for name in row if name in columns] for row in rows]
    places = np.array([place for row in found for place in row], dtype=np.int32)
    starts = np.cumsum([0, *map(len, found)], dtype=np.int32)
    return csr_array((np.ones(len(places)), places, starts), shape=(len(found), len(columns)))


def numbered(names: Iterable[str]) -> dict[str, int]:
    return {name: number for number, name in enumerate(names)}


class Annotations:
    """`holds` has a row for each distinct set of terms among the homologs, and `terms` as its columns."""

    def __init__(self, observations: Sequence[Observation], ontology: Ontology) -> None:
        self.ontology = ontology
        sets: dict[Collection[str], int] = {(): 0}
        shape = (len(observations), HOMOLOGS)
        self.sets = np.zeros(shape, dtype=np.int32)
        measures = np.zeros((*shape, 4))
        for row, each in enumerate(observations):
            if best := each.homologs[:HOMOLOGS]:
                measures[row, : len(best)] = [
                    (max(h.bitscore, 1), h.identity, h.coverage, h.own_entry) for h in best
                ]
                self.sets[row, : len(best)] = [
                    sets.setdefault(t, len(sets)) for t in each.homolog_terms[:HOMOLOGS]
                ]
        self.bitscore, self.identity, self.coverage, self.own_entry = np.moveaxis(measures, -1, 0)
        self.terms = sorted(set().union(*sets))
        self.holds = incidence(sets, numbered(self.terms))

    def weights(self, sharpness: float) -> NDArray[np.float64]:
        """Each homolog's score relative to the best one's, to a power. An own entry counts double."""
        relative = self.bitscore / np.maximum(self.bitscore.max(axis=1, keepdims=True), 1)
        return relative**sharpness * (1 + self.own_entry)

    def shares(self, weights: NDArray[np.float64], marks: csr_array) -> csr_array:
        """For each query, the weighted share of its homologs that have each column of `marks`."""
        weights = weights / np.maximum(weights.sum(axis=1, keepdims=True), 1e-12)
        rows, ranks = weights.nonzero()
        shape = (len(weights), marks.shape[0])
        return csr_array((weights[rows, ranks], (rows, self.sets[rows, ranks])), shape=shape) @ marks

    def marks(self, implied: Iterable[Iterable[str]], columns: Mapping[str, int]) -> csr_array:
        """Which columns each set of terms has, given the names that each of `terms` implies."""
        return (self.holds @ incidence(implied, columns)).sign()
