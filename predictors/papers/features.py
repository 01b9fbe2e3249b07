"""Proteins as vectors: LOCSVMPSI's 480 features, and peptide counts."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from predictors.observation import Observation
from predictors.sequences import UNKNOWN, encode


def peptide_counts(residues: NDArray[np.uint8], k: int) -> NDArray[np.int64]:
    """How often each of the 20^k peptides occurs. Those with an unknown residue are not counted."""
    windows = max(len(residues) - k + 1, 0)
    codes, known = np.zeros(windows, dtype=np.int64), np.ones(windows, dtype=bool)
    for offset in range(k):
        column = residues[offset : offset + windows]
        codes = codes * UNKNOWN + column
        known &= column != UNKNOWN
    return np.bincount(codes[known], minlength=UNKNOWN**k)


def composition(residues: NDArray[np.uint8], k: int = 1) -> NDArray[np.float64]:
    counts = peptide_counts(residues, k)
    return counts / max(counts.sum(), 1)


def pssm_features(observations: Sequence[Observation]) -> NDArray[np.float32]:
    """For each protein, the 400 squashed profile sums and the composition of each quarter."""
    features = np.empty((len(observations), 480), dtype=np.float32)
    for row, observation in zip(features, observations, strict=True):
        quarters = np.array_split(encode(observation.sequence), 4)
        row[:400] = 1 / (1 + np.exp(-observation.profile.ravel()))
        row[400:] = np.concatenate([composition(quarter) for quarter in quarters])
    return features
