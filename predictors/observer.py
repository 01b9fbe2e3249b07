"""Runs the costly stages, the search and the language model, and applies the regime."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from predictors.compartments import Group
from predictors.observation import Observation, Regime
from predictors.prediction import Homolog
from predictors.reference import Reference
from predictors.search import HomologSearch, SearchResult

if TYPE_CHECKING:
    from predictors.esm.encoder import Encoder


class Observer:
    """With no reference there are no homologs, and profiles are BLOSUM62's. The encoder is optional too."""

    def __init__(
        self,
        reference: Reference | None,
        cache: Path | None = None,
        threads: int | None = None,
        encoder: "Encoder | None" = None,
    ) -> None:
        self.reference, self.encoder = reference, encoder
        self.search = None if reference is None else HomologSearch(reference, cache, threads)

    def observe(
        self, sequences: Sequence[str], groups: Sequence[Group], regime: Regime = Regime.ANNOTATED
    ) -> list[Observation]:
        results = self.search(sequences) if self.search else map(SearchResult.alone, sequences)
        embeddings = self.encoder.embed(sequences) if self.encoder else [None] * len(sequences)
        rows = zip(sequences, groups, results, embeddings, strict=True)
        return [self._observation(*row).under(Regime(regime)) for row in rows]

    def _observation(
        self, sequence: str, group: Group, result: SearchResult, embedding: NDArray[np.float16] | None
    ) -> Observation:
        homologs, terms = [], []
        if (reference := self.reference) is not None:
            for entry, identity, evalue, bits, coverage, own in result.hits.tolist():
                accession = reference.accession(entry)
                homologs.append(Homolog(accession, round(identity, 3), evalue, bits, round(coverage, 3), own))
                terms.append(reference.terms(entry))
        return Observation(
            sequence,
            group,
            result.profile,
            homologs=tuple(homologs),
            homolog_terms=tuple(terms),
            embedding=embedding,
            profile_depth=len(homologs),
        )
