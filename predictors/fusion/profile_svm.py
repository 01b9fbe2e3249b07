"""The module on LOCSVMPSI's 480 features: a least-squares SVM with an RBF kernel on a reduced set.

LIBSVM would keep nearly all of 28,000 multi-label proteins as support vectors, and take hours over the folds.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from predictors.fusion.network import Floats, Targets
from predictors.papers.svm import quantise, rbf_kernel
from predictors.store import Arrays

SUPPORT, GAMMA, PENALTY = 1200, 0.5, 0.3


@dataclass(frozen=True)
class ProfileSvm:
    scaling: NDArray[np.float32]
    support: NDArray[np.int8]
    coefficients: NDArray[np.float32]  # folds x support x classes
    intercepts: NDArray[np.float32]  # folds x classes

    @classmethod
    def fit(cls, features: NDArray[np.float32], targets: Targets) -> Self:
        scaling = np.array([features.mean(axis=0), features.std(axis=0) + 1e-4])
        vectors = quantise(features, scaling)
        support = np.random.default_rng(0).permutation(vectors)[:SUPPORT]
        penalty = PENALTY * (rbf_kernel(support, support, GAMMA) + 1e-3 * np.eye(len(support)))
        # The normal equations add up over folds, so leaving one out is a subtraction.
        parts = []
        for fold in range(targets.folds.max() + 1):
            rows = targets.folds == fold
            kernel = np.insert(rbf_kernel(vectors[rows], support, GAMMA).astype(float), 0, 1, axis=1)
            roots = np.sqrt(targets.weights[rows, None])
            kernel *= roots
            parts.append((kernel.T @ kernel, kernel.T @ (roots * targets.labels[rows])))
        left, right = (np.sum(each, axis=0) for each in zip(*parts, strict=True))
        left[1:, 1:] += penalty
        solved = np.array([np.linalg.solve(left - a, right - b) for a, b in parts], dtype=np.float32)
        return cls(scaling, support, solved[:, 1:], solved[:, 0])

    def scores(self, features: NDArray[np.float32], folds: NDArray[np.intp] | None = None) -> Floats:
        """Near 1 for a class that the protein is in, and near 0 for the others."""
        kernel = rbf_kernel(quantise(features, self.scaling), self.support, GAMMA).astype(float)
        by_member = kernel @ self.coefficients + self.intercepts[:, None]
        return by_member.mean(axis=0) if folds is None else by_member[folds, np.arange(len(folds))]

    def to_arrays(self) -> Arrays:
        return {name: getattr(self, name) for name in self.__dataclass_fields__}
