"""Fitted support vector machines as plain arrays, so that predicting needs NumPy alone.

Every matrix product here is over fixed-point numbers and so is exact. BLAS sums in an order that
depends on the batch's size, which would otherwise let one protein's result depend on its companions.
"""

from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from predictors.store import Arrays, prefixed, under

STEPS_PER_DEVIATION = 8
CHUNK = 256  # queries whose kernel rows are in memory at once


def fixed_point(values: NDArray[Any], bits: int) -> NDArray[Any]:
    return np.rint(values * 2**bits) / 2**bits


def couple(pairwise: NDArray[np.float64], classes: int) -> NDArray[np.float64]:
    """Class probabilities from those of each pair: the second method of Wu, Lin and Weng (2004)."""
    first, second = np.triu_indices(classes, 1)
    wins = np.zeros((len(pairwise), classes, classes))
    wins[:, first, second] = np.clip(pairwise, 1e-7, 1 - 1e-7)
    wins[:, second, first] = 1 - wins[:, first, second]
    system = np.ones((len(pairwise), classes + 1, classes + 1))
    system[:, :-1, :-1] = -wins * wins.transpose(0, 2, 1)
    system[:, range(classes), range(classes)] = (wins**2).sum(axis=1)
    system[:, -1, -1] = 0
    return np.linalg.solve(system, np.eye(classes + 1)[-1])[:, :-1].clip(0, 1)


@dataclass(frozen=True)
class OneAgainstOne:
    """A machine for each pair of classes, in `np.triu_indices` order. A positive decision is the first's."""

    classes: NDArray[np.str_]
    coefficients: NDArray[np.float32]  # training proteins x pairs
    intercepts: NDArray[np.float64]
    sigmoids: NDArray[np.float64]  # Platt's slope and offset: 2 x pairs

    def decisions(self, kernel: NDArray[np.floating]) -> NDArray[np.float64]:
        return fixed_point(kernel, 20).astype(np.float64) @ self.coefficients + self.intercepts

    def probabilities(self, decisions: NDArray[np.float64]) -> NDArray[np.float64]:
        slope, offset = self.sigmoids
        return couple(1 / (1 + np.exp(-(slope * decisions + offset))), len(self.classes))

    def votes(self, decisions: NDArray[np.float64]) -> NDArray[np.int64]:
        """How many of its pairs each class wins."""
        winners = np.where(decisions > 0, *np.triu_indices(len(self.classes), 1))
        return (winners[:, :, None] == np.arange(len(self.classes))).sum(axis=1)

    def to_arrays(self) -> Arrays:
        return {field.name: getattr(self, field.name) for field in fields(self)}


def quantise(features: NDArray[np.floating], scaling: NDArray[np.float32]) -> NDArray[np.int8]:
    """Standard scores as bytes: a quarter of the size, and their inner products are exact in float32."""
    mean, deviation = scaling
    return np.rint((features - mean) / deviation * STEPS_PER_DEVIATION).clip(-127, 127).astype(np.int8)


def rbf_kernel(queries: NDArray[Any], vectors: NDArray[Any], gamma: float) -> NDArray[np.float32]:
    """exp(-gamma x the mean squared difference of standard scores), between quantised vectors."""
    queries, vectors = np.asarray(queries, dtype=np.float32), np.asarray(vectors, dtype=np.float32)
    kernel = queries @ vectors.T
    kernel *= 2
    kernel -= np.einsum("ij,ij->i", queries, queries)[:, None]
    kernel -= np.einsum("ij,ij->i", vectors, vectors)
    kernel *= gamma / (STEPS_PER_DEVIATION**2 * vectors.shape[1])
    return np.exp(kernel, out=kernel)


@dataclass(frozen=True)
class RbfSvm:
    """A multi-class SVM on standardised features. `estimators.CoupledSVC` fits one."""

    scaling: NDArray[np.float32]  # mean and deviation: 2 x features
    support: NDArray[np.float32]
    gamma: float
    machines: OneAgainstOne

    @property
    def classes(self) -> list[str]:
        return self.machines.classes.tolist()

    def decisions(self, features: NDArray[np.floating]) -> NDArray[np.float64]:
        chunks = np.split(quantise(features, self.scaling), range(CHUNK, len(features), CHUNK))
        return np.concatenate(
            [self.machines.decisions(rbf_kernel(c, self.support, self.gamma)) for c in chunks]
        )

    def predict_proba(self, features: NDArray[np.floating]) -> NDArray[np.float64]:
        return self.machines.probabilities(self.decisions(features))

    def to_arrays(self) -> Arrays:
        own: Arrays = {
            "scaling": self.scaling,
            "support": self.support.astype(np.int8),
            "gamma": np.array(self.gamma),
        }
        return own | prefixed("machines", self.machines.to_arrays())

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        machines = OneAgainstOne(**under("machines", arrays))
        return cls(arrays["scaling"], arrays["support"].astype(np.float32), float(arrays["gamma"]), machines)
