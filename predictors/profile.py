"""Position-specific scoring matrices, by PSI-BLAST's recipe (Altschul et al. 1997) on one search's hits."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from predictors.sequences import RESIDUES, UNKNOWN, encode_letters

LAMBDA = 0.3176  # nats in a unit of BLOSUM62
PSEUDOCOUNTS = 10
# Robinson and Robinson's frequencies, in the order of RESIDUES.
BACKGROUND = np.array(
    [78.05, 51.29, 44.87, 53.64, 19.25, 42.64, 62.95, 73.77, 21.99, 51.42,
     90.19, 57.44, 22.43, 38.56, 52.03, 71.20, 58.41, 13.30, 32.16, 64.41]
) / 1000  # fmt: skip


@cache
def blosum62() -> NDArray[np.float64]:
    """The substitution scores, in the order of RESIDUES."""
    from Bio.Align import substitution_matrices

    matrix = substitution_matrices.load("BLOSUM62")
    places = [matrix.alphabet.index(residue) for residue in RESIDUES]
    return np.array(matrix)[np.ix_(places, places)]


@cache
def _substitution_probabilities() -> NDArray[np.float64]:
    odds = BACKGROUND * np.exp(LAMBDA * blosum62())
    return odds / odds.sum(axis=1, keepdims=True)


def pssm(rows: NDArray[np.uint8]) -> NDArray[np.float64]:
    """Scores (length x 20) from a multiple alignment. With the query alone they are BLOSUM62's."""
    length, kinds = rows.shape[1], UNKNOWN + 1
    cells = encode_letters(rows) + kinds * np.arange(length)
    counts = np.bincount(cells.ravel(), minlength=length * kinds).reshape(length, kinds)
    counts[:, UNKNOWN] = 0
    variety = np.maximum((counts > 0).sum(axis=1, keepdims=True), 1)

    # Henikoff's weights, so that a hundred near copies count for little more than one.
    shares = np.divide(1, counts * variety, out=np.zeros(counts.shape), where=counts > 0).ravel()[cells]
    weights = shares.sum(axis=1) / np.maximum((shares > 0).sum(axis=1), 1)
    weighted = np.bincount(cells.ravel(), np.repeat(weights, length), length * kinds)
    weighted = weighted.reshape(length, kinds)[:, :UNKNOWN]
    totals = weighted.sum(axis=1, keepdims=True)
    seen = np.divide(weighted, totals, out=np.tile(BACKGROUND, (length, 1)), where=totals > 0)

    # A column is trusted over the pseudocounts as far as the aligned part of the family is diverse.
    aligned = counts.sum(axis=1, keepdims=True) > 1
    trust = aligned * (variety[aligned].mean() - 1 if aligned.any() else 0)
    expected = (trust * seen + PSEUDOCOUNTS * seen @ _substitution_probabilities()) / (trust + PSEUDOCOUNTS)
    return np.log(expected / BACKGROUND) / LAMBDA


def summarise(residues: NDArray[np.uint8], scores: NDArray[np.floating]) -> NDArray[np.float32]:
    """The rows summed by the query's residue type and divided by its length: 20 x 20."""
    return (np.eye(UNKNOWN + 1)[residues, :UNKNOWN].T @ scores / len(residues)).astype(np.float32)


def like_ours(residues: NDArray[np.uint8], summary: NDArray[np.float32]) -> NDArray[np.float32]:
    """The summary of a PSI-BLAST profile, on the scale of ours, which the models were fitted to.

    Three rounds move further from BLOSUM62 than one search does. The weights are a least-squares fit
    between the two kinds, over the 300 proteins of `python -m benchmarks.papers psiblast`.
    """
    plain = blosum62().take(residues, axis=0, mode="clip")
    return 0.41 * summary + summarise(residues, 0.64 * plain - 0.26)
