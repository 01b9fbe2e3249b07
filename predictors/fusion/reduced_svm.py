"""A least-squares SVM with an RBF kernel on a reduced set of support vectors, fitted fold by fold.

LIBSVM would keep nearly all of 28,000 multi-label proteins as support vectors, and take hours over the folds.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from predictors.fusion.network import Floats, Targets
from predictors.papers.svm import quantise, rbf_kernel
from predictors.store import Arrays


class SvmRecipe(NamedTuple):
    support: int
    gamma: float
    penalty: float
    standardised: bool  # or else the features keep their spread


@dataclass(frozen=True)
class ReducedSvm:
    scaling: NDArray[np.float32]
    gamma: NDArray[np.float64]
    support: NDArray[np.int8]
    coefficients: NDArray[np.float32]  # folds x support x classes
    intercepts: NDArray[np.float32]  # folds x classes

    @classmethod
    def fit(cls, features: Floats, targets: Targets, recipe: SvmRecipe) -> Self:
        deviations = features.std(axis=0) + 1e-4 if recipe.standardised else np.ones(features.shape[1])
        scaling = np.array([features.mean(axis=0), deviations], dtype=np.float32)
        vectors = quantise(features, scaling)
        support = np.random.default_rng(0).permutation(vectors)[: recipe.support]
        # The normal equations add up over folds, so leaving one out is a subtraction.
        parts = []
        for fold in range(targets.folds.max() + 1):
            rows = targets.folds == fold
            kernel = np.insert(rbf_kernel(vectors[rows], support, recipe.gamma).astype(float), 0, 1, axis=1)
            roots = np.sqrt(targets.weights[rows, None])
            kernel *= roots
            parts.append((kernel.T @ kernel, kernel.T @ (roots * targets.labels[rows])))
        left, right = (sum(others, start=first) for first, *others in zip(*parts, strict=True))
        left[1:, 1:] += recipe.penalty * (
            rbf_kernel(support, support, recipe.gamma) + 1e-3 * np.eye(len(support))
        )
        solved = np.array([np.linalg.solve(left - a, right - b) for a, b in parts], dtype=np.float32)
        return cls(scaling, np.array(recipe.gamma), support, solved[:, 1:], solved[:, 0])

    @cached_property
    def _vectors(self) -> NDArray[np.float32]:
        return self.support.astype(np.float32)

    def scores(self, features: Floats, folds: NDArray[np.intp] | None = None) -> Floats:
        """Near 1 for a class that the protein is in, and near 0 for the others."""
        kernel = rbf_kernel(quantise(features, self.scaling), self._vectors, float(self.gamma)).astype(float)
        by_member = kernel @ self.coefficients + self.intercepts[:, None]
        return by_member.mean(axis=0) if folds is None else by_member[folds, np.arange(len(folds))]

    def to_arrays(self) -> Arrays:
        return {name: getattr(self, name) for name in self.__dataclass_fields__}
