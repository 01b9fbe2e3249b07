"""What a method may know of one protein, and the regimes that limit it."""

from dataclasses import dataclass, field, replace
from enum import StrEnum
from itertools import compress
from typing import Self

import numpy as np
from numpy.typing import NDArray

from predictors.compartments import Group
from predictors.prediction import Homolog


class Regime(StrEnum):
    """Which annotation a predictor may not read, since a homolog's GO terms can hold the answer."""

    ANNOTATED = "annotated"
    UNANNOTATED = "unannotated"
    NOVEL = "novel"

    @property
    def max_identity(self) -> float:
        """Proteins at this identity or above are hidden."""
        return {Regime.ANNOTATED: np.inf, Regime.UNANNOTATED: 0.9, Regime.NOVEL: 0.3}[self]


@dataclass(frozen=True)
class Observation:
    """One protein, with the results of the search and the language model."""

    sequence: str
    group: Group
    # PSSM rows summed by the query's residue type and divided by its length: 20 x 20, in `RESIDUES` order.
    profile: NDArray[np.float32]
    regime: Regime = Regime.ANNOTATED
    # The homologs that the regime leaves visible, best first, and the GO terms of each.
    homologs: tuple[Homolog, ...] = ()
    homolog_terms: tuple[tuple[str, ...], ...] = ()
    # Accessions that the regime hides. They may not serve as training neighbours either.
    hidden: frozenset[str] = field(default_factory=frozenset)
    embedding: NDArray[np.float16] | None = None
    profile_depth: int = 0  # how many reference sequences are in the profile

    def under(self, regime: Regime) -> Self:
        """With the homologs that the regime hides taken out. The profile stays: sequences hold no labels."""
        limit = regime.max_identity
        visible = [homolog.identity < limit for homolog in self.homologs]
        return replace(
            self,
            regime=regime,
            homologs=tuple(compress(self.homologs, visible)),
            homolog_terms=tuple(compress(self.homolog_terms, visible)),
            hidden=self.hidden.union(each.accession for each in self.homologs if each.identity >= limit),
        )

    def go_terms(self, homologs: int = 5, max_evalue: float = 1e-9) -> dict[str, list[str]]:
        """The GO terms of the best homologs, each with the accessions that gave it."""
        sources: dict[str, list[str]] = {}
        for homolog, terms in zip(self.homologs[:homologs], self.homolog_terms, strict=False):
            if homolog.evalue <= max_evalue:
                for term in terms:
                    sources.setdefault(term, []).append(homolog.accession)
        return sources
