"""The eight ways in which GO-AA combines term scores, each from one protein to all training proteins."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from predictors.papers.terms import TermMeasure

Scores = NDArray[np.float64]


class TermIndex:
    """The training proteins' term sets, ready to be compared with a query's."""

    def __init__(self, term_sets: Sequence[Collection[str]], measure: TermMeasure) -> None:
        self.measure = measure
        self.columns = {term: column for column, term in enumerate(sorted(set().union(*term_sets)))}
        self.sizes = np.array([len(terms) for terms in term_sets])
        self._holds = self._incidence(term_sets)
        self._holders = self._holds.T.tocsr()
        self._weights = np.array([measure.weight(term) for term in self.columns], dtype=float)

    def similarities(self, queries: Sequence[Collection[str]], combination: str = "sum-match") -> Scores:
        """Queries x training proteins. `combination` is one of `options.SIMILARITIES`."""
        statistic, _, pairs = combination.partition("-")
        if pairs == "match":
            return self._matches(queries, statistic)
        row = self._best_pairs if pairs else self._largest if statistic == "max" else self._total
        scores = np.array([row(sorted(terms)) for terms in queries]).reshape(len(queries), len(self.sizes))
        if statistic == "avg":
            count = np.minimum if pairs else np.multiply
            scores /= np.maximum(count.outer([len(terms) for terms in queries], self.sizes), 1)
        return scores

    def _incidence(self, term_sets: Sequence[Collection[str]]) -> sparse.csr_array:
        rows = [sorted(self.columns[term] for term in terms if term in self.columns) for terms in term_sets]
        columns = np.array([column for row in rows for column in row], dtype=np.int32)
        starts = np.cumsum([0, *map(len, rows)], dtype=np.int32)
        return sparse.csr_array(
            (np.ones(len(columns)), columns, starts), shape=(len(rows), len(self.columns))
        )

    def _matches(self, queries: Sequence[Collection[str]], statistic: str) -> Scores:
        held = self._incidence(queries)
        weighted = held.multiply(self._weights).tocsr()
        if statistic == "max":
            return np.array([self._row_maxima(row.toarray().ravel()) for row in weighted])
        sums = (weighted @ self._holders).toarray()
        return sums if statistic == "sum" else sums / np.maximum((held @ self._holders).toarray(), 1)

    def _row_maxima(self, by_term: Scores) -> Scores:
        """The largest value among each training protein's terms."""
        values = np.append(by_term[self._holds.indices], 0)
        return np.maximum.reduceat(values, self._holds.indptr[:-1]) * (self.sizes > 0)

    @cached_property
    def _below(self) -> dict[str, NDArray[np.intp]]:
        return self._descendants(self.columns)

    def _descendants(self, terms: Iterable[str]) -> dict[str, NDArray[np.intp]]:
        """For each ancestor, the places of the terms at or below it."""
        places = defaultdict(list)
        for place, term in enumerate(terms):
            for ancestor in self.measure.ancestors(term):
                places[ancestor].append(place)
        return {ancestor: np.array(found) for ancestor, found in places.items()}

    def _lightest_first(self, ancestors: Iterable[str]) -> list[tuple[float, str]]:
        return sorted((self.measure.weight(each), each) for each in ancestors if each in self._below)

    def _term_scores(self, ancestors: Iterable[str]) -> Scores:
        """For each training term, the weight of the weightiest of these ancestors that it has too."""
        scores = np.zeros(len(self.columns))
        for weight, ancestor in self._lightest_first(ancestors):
            scores[self._below[ancestor]] = weight
        return scores

    def _largest(self, terms: list[str]) -> Scores:
        return self._row_maxima(self._term_scores(self._descendants(terms)))

    def _total(self, terms: list[str]) -> Scores:
        rows = (self._term_scores(self.measure.ancestors(term)) for term in terms)
        return self._holds @ sum(rows, np.zeros(len(self.columns)))

    @cached_property
    def _annotations_below(self) -> dict[str, tuple[NDArray[np.intp], NDArray[np.intp]]]:
        """For each ancestor, the (protein, term) entries at or below it, in order, and their proteins."""
        numbered = self._holds.copy()
        numbered.data = np.arange(1, numbered.nnz + 1)
        by_term, owners = numbered.T.tocsr(), np.repeat(np.arange(len(self.sizes)), self.sizes)
        entries = {ancestor: np.sort(by_term[columns].data) - 1 for ancestor, columns in self._below.items()}
        return {ancestor: (found, owners[found]) for ancestor, found in entries.items()}

    def _best_pairs(self, terms: list[str]) -> Scores:
        """Greedy pairing with all training proteins at once.

        Going down the common ancestors by weight, any two terms still free below one score just its weight:
        had they a weightier one, they would be taken already. Equal pairs go in order of their ids.
        """
        own_below = self._descendants(terms)
        own_free = np.ones((len(terms), len(self.sizes)), dtype=bool)
        their_free = np.ones(self._holds.nnz, dtype=bool)
        scores = np.zeros(len(self.sizes))
        for weight, ancestor in reversed(self._lightest_first(own_below)):
            entries, owners = self._annotations_below[ancestor]
            free = their_free[entries]
            entries, owners = entries[free], owners[free]
            offered = np.bincount(owners, minlength=len(scores))
            wanted = offered.copy()
            for place in own_below[ancestor]:
                taken = own_free[place] & (wanted > 0)
                own_free[place] ^= taken
                wanted -= taken
            paired = offered - wanted
            their_free[entries] = np.arange(len(entries)) >= (offered.cumsum() - wanted)[owners]
            scores += weight * paired
        return scores
