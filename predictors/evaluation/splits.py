"""Dividing labelled proteins into those that a method is fitted to and those that it is tested on."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.cluster.hierarchy import DisjointSet

from loaders.errors import LocdbError
from predictors.cache import StageCache
from predictors.mmseqs import search_sequences
from predictors.observation import Regime
from predictors.training.labels import LabelledProtein

HOMOLOGOUS = np.float32(Regime.NOVEL.max_identity)
_PAIR = np.dtype([("query", "<i4"), ("target", "<i4"), ("identity", "<f4")])


class Fold(NamedTuple):
    train: NDArray[np.intp]
    test: NDArray[np.intp]


def all_against_all(sequences: Sequence[str], cache: Path | None = None) -> sparse.csr_array:
    """The identity of each pair that aligns: the higher of its two directions."""

    def search(_: list[str]) -> list[bytes]:
        return [np.fromiter(search_sequences(sequences, sequences), _PAIR).tobytes()]

    pairs = np.frombuffer(StageCache(cache, "pairs").through([" ".join(sequences)], search)[0], _PAIR)
    shape = (len(sequences), len(sequences))
    found = sparse.csr_array((pairs["identity"], (pairs["query"], pairs["target"])), shape=shape)
    # The search can miss a short sequence or one of low complexity, even against itself.
    return found.maximum(found.T).maximum(sparse.eye_array(shape[0], dtype=np.float32, format="csr"))


def folds_from(assignment: Sequence[object] | NDArray[np.generic]) -> list[Fold]:
    """Each value in turn is the test."""
    values = np.asarray(assignment)
    return [
        Fold(np.flatnonzero(values != each), np.flatnonzero(values == each)) for each in np.unique(values)
    ]


def random_folds(proteins: Sequence[LabelledProtein], count: int) -> list[Fold]:
    """Stratified k-fold, as the papers did it: close homologs can fall on both sides."""
    return _stratified(proteins, np.arange(len(proteins)), count)


def partition_folds(proteins: Sequence[LabelledProtein]) -> list[Fold]:
    """The table's own partitions in turn, or only the one called "test" if there is one."""
    names = [protein.partition for protein in proteins]
    if "" in names or len(set(names)) < 2:
        raise LocdbError(
            "This split needs a `partition` column, filled in every row, with two values or more."
        )
    folds = folds_from(names)
    return [fold for fold in folds if names[fold.test[0]] == "test"] or folds


def homology_folds(
    proteins: Sequence[LabelledProtein], identities: sparse.csr_array, count: int
) -> list[Fold]:
    """Folds in which no training protein is 30% identical to a test protein.

    Shared domains chain most of a large set into one cluster. So clusters grow, closest pairs first, only
    up to the size of a fold, and the few links that still cross are cut from the training side.
    """
    links = sparse.triu(identities, k=1)
    clusters = DisjointSet(range(len(proteins)))
    for place in np.argsort(-links.data, kind="stable")[: np.count_nonzero(links.data >= HOMOLOGOUS)]:
        first, second = int(links.row[place]), int(links.col[place])
        if clusters.subset_size(first) + clusters.subset_size(second) <= len(proteins) / count:
            clusters.merge(first, second)
    groups = np.array([clusters[row] for row in range(len(proteins))])
    return [without_homologs(fold, identities) for fold in _stratified(proteins, groups, count)]


def without_homologs(fold: Fold, identities: sparse.csr_array) -> Fold:
    closest = identities[fold.test].max(axis=0).toarray().ravel()
    return Fold(fold.train[closest[fold.train] < HOMOLOGOUS], fold.test)


def _stratified(proteins: Sequence[LabelledProtein], groups: NDArray[np.intp], count: int) -> list[Fold]:
    """Gives each group, largest first, to the fold that has the smallest share so far of its classes."""
    if not 2 <= count <= len(proteins):
        raise LocdbError(f"The number of folds must be from 2 to the number of proteins, {len(proteins):,}.")
    _, classes, totals = np.unique(
        [p.locations[0] for p in proteins], return_inverse=True, return_counts=True
    )
    members = np.zeros((len(proteins), len(totals)))
    np.add.at(members, (groups, classes), 1)
    shuffled = np.random.default_rng(0).permutation(np.unique(groups))
    held, fold_of = np.zeros((count, len(totals))), np.zeros(len(proteins), dtype=int)
    for group in sorted(shuffled, key=lambda each: -members[each].sum()):
        fold_of[group] = np.lexsort((held.sum(axis=1), held @ (members[group] / totals)))[0]
        held[fold_of[group]] += members[group]
    return folds_from(fold_of[groups])
