"""GO-AA's sequence module: SVMs on k-peptide vectors mapped through BLOSUM62, and their vote."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from predictors.papers.features import peptide_counts
from predictors.papers.svm import OneAgainstOne
from predictors.parallel import batched
from predictors.profile import blosum62
from predictors.sequences import UNKNOWN, encode
from predictors.store import Arrays, prefixed, under

# Peptide length, and the score below which a pair counts for nothing. None is plain composition.
ENCODINGS = ((1, None), (1, 0), (2, 8), (3, 12))
CHUNK = 32


def pack(matrix: sparse.csr_array) -> Arrays:
    """A sparse matrix of whole numbers. Steps between column numbers compress better than the numbers."""
    steps = np.diff(matrix.indices.astype(np.uint16), prepend=np.uint16(0))
    return {"values": matrix.data.astype(np.uint16), "steps": steps, "starts": matrix.indptr}


def unpack(arrays: Arrays, columns: int) -> sparse.csr_array:
    parts = arrays["values"].astype(np.float64), arrays["steps"].cumsum(dtype=np.uint16), arrays["starts"]
    return sparse.csr_array(parts, shape=(len(arrays["starts"]) - 1, columns))


def peptide_mapping(k: int, threshold: int | None) -> sparse.csr_array:
    """The BLOSUM62 score of each pair of k-peptides, summed by position, where it reaches the threshold."""
    if threshold is None:
        return sparse.eye_array(UNKNOWN**k, format="csr")
    scores = residue_scores = blosum62().astype(np.int8)
    for length in range(2, k + 1):
        scores = (scores[:, None, :, None] + residue_scores[None, :, None, :]).reshape(UNKNOWN**length, -1)
    return sparse.csr_array(scores * (scores >= threshold)).astype(np.float64)


def count_matrix(sequences: Sequence[str], k: int) -> NDArray[np.float64]:
    """Counts are capped so that they can be stored in two bytes."""
    return np.array([peptide_counts(encode(each), k) for each in sequences], dtype=float).clip(max=2**16 - 1)


@dataclass(frozen=True)
class PeptideKernel:
    """An RBF kernel between mapped counts scaled to unit length, against the training proteins.

    The mapped vectors are dense, so the mapping is applied twice to the query and never to the stored
    counts. All sums are of whole numbers, and so exact.
    """

    k: int
    gamma: float
    mapping: sparse.csr_array
    counts: sparse.csr_array
    norms: NDArray[np.float64]

    @classmethod
    def over(cls, sequences: Sequence[str], k: int, threshold: int | None, gamma: float) -> Self:
        mapping = peptide_mapping(k, threshold)
        counts = sparse.vstack(
            [sparse.csr_array(count_matrix(chunk, k)) for chunk in batched(sequences, CHUNK)]
        )
        return cls(k, gamma, mapping, counts, np.sqrt((counts @ mapping).power(2).sum(axis=1)))

    def cosines(self, sequences: Sequence[str]) -> NDArray[np.float64]:
        rows = []
        for chunk in batched(sequences, CHUNK):
            mapped = self.mapping @ count_matrix(chunk, self.k).T
            lengths = np.outer(self.norms, np.sqrt((mapped**2).sum(axis=0)))
            rows.append((self.counts @ (self.mapping @ mapped) / np.maximum(lengths, 1)).T)
        return np.concatenate(rows)

    def __call__(self, sequences: Sequence[str]) -> NDArray[np.float64]:
        return np.exp(2 * self.gamma * (self.cosines(sequences) - 1))

    def to_arrays(self) -> Arrays:
        own: Arrays = {"k": np.array(self.k), "gamma": np.array(self.gamma), "norms": self.norms}
        return own | prefixed("mapping", pack(self.mapping)) | prefixed("counts", pack(self.counts))

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        k = int(arrays["k"])
        mapping, counts = (unpack(under(name, arrays), UNKNOWN**k) for name in ("mapping", "counts"))
        return cls(k, float(arrays["gamma"]), mapping, counts, arrays["norms"])


@dataclass(frozen=True)
class PeptideSvm:
    """One kernel and one set of machines for each encoding. `estimators.PeptideSVC` fits them."""

    kernels: tuple[PeptideKernel, ...]
    machines: tuple[OneAgainstOne, ...]

    def decisions(self, sequences: Sequence[str]) -> NDArray[np.float64]:
        """Proteins x encodings x pairs of classes."""
        encodings = zip(self.kernels, self.machines, strict=True)
        return np.stack([machines.decisions(kernel(sequences)) for kernel, machines in encodings], axis=1)

    def vote(self, decisions: NDArray[np.float64]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """Each class's votes among the encodings, with a fraction to break ties; and mean probabilities."""
        each = list(zip(self.machines, decisions.transpose(1, 0, 2), strict=True))
        probabilities = np.mean([machines.probabilities(decided) for machines, decided in each], axis=0)
        choices = np.array([(m.votes(decided) + probabilities / 2).argmax(axis=1) for m, decided in each])
        votes = (choices[:, :, None] == np.arange(probabilities.shape[1])).sum(axis=0)
        return votes + probabilities / 2, probabilities

    def to_arrays(self) -> Arrays:
        arrays: Arrays = {"encodings": np.array(len(self.kernels))}
        for place, (kernel, machines) in enumerate(zip(self.kernels, self.machines, strict=True)):
            arrays |= prefixed(f"kernel{place}", kernel.to_arrays())
            arrays |= prefixed(f"machines{place}", machines.to_arrays())
        return arrays

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        places = range(int(arrays["encodings"]))
        return cls(
            tuple(PeptideKernel.from_arrays(under(f"kernel{place}", arrays)) for place in places),
            tuple(OneAgainstOne(**under(f"machines{place}", arrays)) for place in places),
        )
