"""Finding the training proteins whose GO terms are most like a query's."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from predictors.compartments import COMPARTMENTS
from predictors.hiding import TrainingNames
from predictors.observation import Observation, Regime
from predictors.papers.options import MAX_HOMOLOGS, GoOptions
from predictors.papers.similarity import Scores, TermIndex
from predictors.papers.terms import EXACT_MATCH, lord, sim_lp
from predictors.prediction import Neighbour, SharedTerm
from predictors.reference import Reference
from predictors.sequences import digest
from predictors.store import Arrays
from predictors.training.labels import LabelledProtein


def training_arrays(
    observations: Sequence[Observation], labels: Sequence[LabelledProtein], homologs: int = MAX_HOMOLOGS
) -> Arrays:
    """What a model keeps of its training proteins: no sequences, but their best hits with the hits' terms."""
    terms = {
        homolog.accession: found
        for each in observations
        for homolog, found in zip(each.homologs[:homologs], each.homolog_terms, strict=False)
    }
    numbers = {accession: number for number, accession in enumerate(terms)}
    hits = np.full((len(labels), homologs), -1, dtype=np.int32)
    evalues = np.full(hits.shape, np.inf, dtype=np.float32)
    for row, observation in enumerate(observations):
        for column, homolog in enumerate(observation.homologs[:homologs]):
            hits[row, column], evalues[row, column] = numbers[homolog.accession], homolog.evalue
    own_entries = [next((h.accession for h in each.homologs if h.own_entry), "") for each in observations]
    return {
        "accessions": np.array([protein.accession for protein in labels]),
        "own_entries": np.array(own_entries),
        "digests": np.array([digest(protein.sequence) for protein in labels]),
        "locations": np.array(["|".join(protein.locations) for protein in labels]),
        "hits": hits,
        "evalues": evalues,
        "entries": np.array(list(terms), dtype=str),
        "terms": np.array([int(term[3:]) for found in terms.values() for term in found], dtype=np.int32),
        "term_counts": np.array([len(found) for found in terms.values()], dtype=np.int32),
    }


class NeighbourSearch:
    """The training proteins take their terms from this reference where it holds their homologs."""

    def __init__(self, training: Arrays, reference: Reference, options: GoOptions) -> None:
        self.options, self._reference, self._training = options, reference, training
        self.accessions: list[str] = training["accessions"].tolist()
        self.locations = [tuple(joined.split("|")) for joined in training["locations"].tolist()]
        classes = {slug for locations in self.locations for slug in locations}
        self._ignored = {COMPARTMENTS[slug].go_id for slug in classes if options.without_own_terms}
        self._entries: list[str] = training["entries"].tolist()
        self._term_starts = np.append(0, training["term_counts"].cumsum())
        self._entry_terms = cache(self._read_terms)
        close = np.where(training["evalues"] <= np.float32(options.max_evalue), training["hits"], -1)
        self._hits = [[hit for hit in row if hit >= 0] for row in close.tolist()]

        self._names = TrainingNames(training["accessions"], training["own_entries"], training["digests"])
        self._rows_with_hit = defaultdict(list)
        for row, hits in enumerate(self._hits):
            for hit in hits:
                self._rows_with_hit[self._entries[hit]].append(row)

        if options.measure == "lord":
            measure = lord(reference.ontology, reference.term_counts())
        else:
            measure = sim_lp(reference.ontology) if options.measure == "simlp" else EXACT_MATCH
        self.index = TermIndex([self.training_terms(row) for row in range(len(self.accessions))], measure)

    def query_terms(self, observation: Observation) -> set[str]:
        return observation.go_terms(self.options.homologs, self.options.max_evalue).keys() - self._ignored

    def training_terms(self, row: int, hidden: Collection[str] = ()) -> set[str]:
        visible = [hit for hit in self._hits[row] if self._entries[hit] not in hidden]
        return set().union(*map(self._entry_terms, visible[: self.options.homologs])) - self._ignored

    def similarities(self, observations: Sequence[Observation]) -> Scores:
        """Queries x training proteins, with 0 for those that a query's regime hides."""
        queries = [self.query_terms(observation) for observation in observations]
        scores = self.index.similarities(queries, self.options.similarity)
        for row, observation, terms in zip(scores, observations, queries, strict=True):
            if observation.regime is Regime.ANNOTATED:
                continue
            hidden, barred = observation.hidden, self._names.hidden_from(observation)
            # A visible neighbour may have taken terms from a hidden entry, such as the query's own.
            tainted = list({each for name in hidden for each in self._rows_with_hit.get(name, ())} - barred)
            if tainted:
                index = TermIndex([self.training_terms(each, hidden) for each in tainted], self.index.measure)
                row[tainted] = index.similarities([terms], self.options.similarity)[0]
            row[list(barred)] = 0
        return scores

    def nearest(self, observation: Observation, similarities: Scores) -> Neighbour | None:
        """The best of a row of `similarities`, with the terms that it shares, weightiest first."""
        if similarities[row := int(similarities.argmax())] <= 0:
            return None
        shared = self.query_terms(observation) & self.training_terms(row, observation.hidden)
        name, weight = self._reference.ontology.name, self.index.measure.weight
        ranked = sorted(shared, key=lambda term: (-weight(term), term))
        terms = tuple(SharedTerm(term, name(term), round(float(weight(term)), 3)) for term in ranked)
        return Neighbour(self.accessions[row], self.locations[row], round(float(similarities[row]), 3), terms)

    def _read_terms(self, entry: int) -> Collection[str]:
        if (terms := self._reference.terms_of(self._entries[entry])) is not None:
            return terms
        stored = self._training["terms"][self._term_starts[entry] : self._term_starts[entry + 1]]
        resolved = (self._reference.ontology.resolve(f"GO:{number:07}") for number in stored.tolist())
        return [term for term in resolved if term]


def decide(similarities: Scores, members: NDArray[np.bool_], k: int) -> tuple[NDArray[np.intp], Scores]:
    """Each query's class by a vote of its k nearest neighbours, and how near each class comes, from 0 to 1.

    `members` is training proteins x classes. The class is -1 when there is no neighbour, or when the
    result would depend on how a tie is broken.
    """
    k = min(k, similarities.shape[1])
    last = np.partition(similarities, -k, axis=1)[:, [-k]]
    sure = (similarities > last).astype(float) @ members
    tied = ((similarities == last) & (last > 0)).astype(float) @ members
    seats = np.minimum(k - sure.sum(axis=1), tied.sum(axis=1))[:, None]
    fewest = sure + np.maximum(seats - (tied.sum(axis=1, keepdims=True) - tied), 0)
    most = sure + np.minimum(seats, tied)
    decided = (most >= fewest.max(axis=1, keepdims=True)).sum(axis=1) == 1
    nearness = np.stack([np.sort(similarities[:, each])[:, -k:].sum(axis=1) for each in members.T], axis=1)
    nearness /= np.maximum(nearness.max(axis=1, keepdims=True), 1e-9)
    return np.where(decided, fewest.argmax(axis=1), -1), nearness
