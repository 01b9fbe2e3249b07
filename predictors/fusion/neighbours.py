"""The module that takes a vote among the training proteins with the most similar GO terms.

Similarity is GO-AA's SUM_Match as a cosine, so that a protein with many terms is not everybody's neighbour.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from predictors.fusion.annotations import Annotations, incidence, numbered
from predictors.fusion.go_terms import SHARPNESS
from predictors.fusion.network import Floats
from predictors.hiding import TrainingNames
from predictors.observation import Observation, Regime
from predictors.prediction import Neighbour, SharedTerm
from predictors.reference import Reference
from predictors.sequences import digest
from predictors.store import Arrays

VOTERS, CHUNK = 20, 64


def training_arrays(
    observations: Sequence[Observation], accessions: Sequence[str], labels: NDArray[np.bool_]
) -> Arrays:
    """No sequences: each protein's labels, and the terms of its own entry or closest homolog."""
    held = [next(iter(each.homolog_terms), ()) for each in observations]
    terms = sorted(set().union(*held))
    matrix = incidence(held, numbered(terms))
    return {
        "accessions": np.array([accession.encode() for accession in accessions]),
        "sources": np.array(
            [each.homologs[0].accession.encode() if each.homologs else b"" for each in observations]
        ),
        "digests": np.array([digest(each.sequence) for each in observations]),
        "labels": labels,
        "terms": np.array(terms, dtype=np.bytes_),
        "term_numbers": matrix.indices,
        "term_starts": matrix.indptr,
    }


class Votes(NamedTuple):
    shares: Floats
    similarity: Floats  # of the nearest, or 0
    nearest: NDArray[np.intp]


class GoNeighbours:
    """Training proteins that the reference holds take their terms from it, as the queries do."""

    def __init__(self, training: Arrays, classes: Sequence[str], reference: Reference) -> None:
        self.training, self.classes, self.ontology = training, classes, reference.ontology
        held, current, current_terms = reference.term_table(training["accessions"])
        stored_terms = [self.ontology.resolve(term) or "" for term in training["terms"].astype(str).tolist()]
        places = training["term_numbers"]
        stored = sparse.csr_array(
            (np.ones(len(places)), places, training["term_starts"]), (len(held), len(stored_terms))
        )
        self.terms = sorted({*current_terms, *stored_terms} - {""})
        self.columns = numbered(self.terms)
        holds = sum(
            sparse.diags_array(rows * 1.0) @ matrix @ self._renaming(terms)
            for rows, matrix, terms in ((held, current, current_terms), (~held, stored, stored_terms))
        )
        self.roots = sparse.diags_array(np.sqrt([self.ontology.depth(term) for term in self.terms]))
        self.vectors = self._unit(sparse.csr_array(holds).sign())

    def votes(
        self,
        observations: Sequence[Observation],
        annotations: Annotations,
        folds: NDArray[np.intp] | None = None,
    ) -> Votes:
        """With `folds`, the queries are the training proteins, and their own fold does not vote."""
        shares = annotations.shares(annotations.weights(SHARPNESS), annotations.holds)
        queries, labels = self._unit(shares @ self._renaming(annotations.terms)), self.training["labels"]
        count = len(observations)
        votes = Votes(np.zeros((count, labels.shape[1])), np.zeros(count), np.zeros(count, dtype=np.intp))
        asking = np.flatnonzero(np.diff(queries.indptr))
        for rows in np.split(asking, range(CHUNK, len(asking), CHUNK)):
            similarities = np.ascontiguousarray((self.vectors @ queries[rows].T.toarray(order="C")).T)
            if folds is not None:
                similarities *= folds[rows, None] != folds
            for row, of_row in zip(rows.tolist(), similarities, strict=True):
                of_row[self._hidden(observations[row])] = 0
                last = np.partition(of_row, -min(VOTERS, len(of_row)))[-min(VOTERS, len(of_row))]
                voters = np.flatnonzero(of_row >= max(last, 1e-6))
                weights = of_row[voters].astype(float) ** 4
                votes.shares[row] = weights @ labels[voters] / (weights.sum() + 1e-3)
                votes.nearest[row] = of_row.argmax()
                votes.similarity[row] = of_row[votes.nearest[row]]
        return votes

    def describe(self, row: int, similarity: float, query_terms: set[str]) -> Neighbour | None:
        if similarity <= 0:
            return None
        start, end = self.vectors.indptr[row : row + 2]
        shared = query_terms.intersection(
            self.terms[column] for column in self.vectors.indices[start:end].tolist()
        )
        ranked = sorted((-self.ontology.depth(term), term) for term in shared)
        return Neighbour(
            self.training["accessions"][row].decode(),
            tuple(
                slug for slug, is_in in zip(self.classes, self.training["labels"][row], strict=True) if is_in
            ),
            round(float(similarity), 3),
            tuple(SharedTerm(term, self.ontology.name(term), float(-weight)) for weight, term in ranked),
        )

    def _hidden(self, observation: Observation) -> list[int]:
        """The neighbours that the regime hides, and those whose terms came from a hidden entry."""
        if observation.regime is Regime.ANNOTATED:
            return []
        return list(self._names.hidden_from(observation))

    @cached_property
    def _names(self) -> TrainingNames:
        return TrainingNames(self.training["accessions"], self.training["sources"], self.training["digests"])

    def _renaming(self, terms: Sequence[str]) -> sparse.csr_array:
        return incidence(([term] for term in terms), self.columns)

    def _unit(self, shares: sparse.csr_array) -> sparse.csr_array:
        weighted = shares @ self.roots
        weighted.sort_indices()
        lengths = np.sqrt(weighted.power(2).sum(axis=1))
        return (sparse.diags_array(1 / np.maximum(lengths, 1e-9)) @ weighted).astype(np.float32)
