"""The module that classifies a protein's ESM-2 embedding, with a few numbers from its whole sequence."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from predictors.fusion.network import Floats, Network, Recipe, Targets, cross_fit
from predictors.fusion.signals import TERMINAL, describe
from predictors.store import Arrays, prefixed, under

COMPONENTS = 96  # kept of each pooled block
LIMIT = 6  # standard deviations; an odd sequence should not throw the classifier far out


def embedding_features(sequences: Sequence[str], embeddings: Sequence[Any]) -> NDArray[np.float32]:
    flat = np.reshape(embeddings, (len(sequences), -1))
    return np.hstack([flat, [describe(sequence) for sequence in sequences]], dtype=np.float32)


@dataclass(frozen=True)
class EmbeddingClassifier:
    scaling: NDArray[np.float32]  # mean and deviation
    network: Network

    @classmethod
    def fit(cls, features: NDArray[np.float32], targets: Targets, recipe: Recipe) -> Self:
        """Fits on each block's principal components, which is quicker, and folds them into the network."""
        from scipy.linalg import block_diag

        from predictors.esm.encoder import BLOCKS, WIDTH

        scaling = np.array([features.mean(axis=0), features.std(axis=0) + 0.01])
        *blocks, described = np.split(
            _standardise(features, scaling), WIDTH * np.arange(1, BLOCKS + 1), axis=1
        )
        axes = [_principal_axes(block) for block in blocks]
        # The few measures would drown among the components, and rare terminal residues would stand out.
        axes.append(np.diag([2] * (described.shape[1] - TERMINAL) + [0.5] * TERMINAL).astype(np.float32))
        reduced, projection = np.hstack([*map(np.matmul, (*blocks, described), axes)]), block_diag(*axes)
        return cls(scaling, cross_fit(reduced, targets, recipe).after(projection))

    def logits(self, features: NDArray[np.float32], folds: NDArray[np.intp] | None = None) -> Floats:
        return self.network.logits(_standardise(features, self.scaling), folds)

    def to_arrays(self) -> Arrays:
        return {"scaling": self.scaling} | prefixed("network", self.network.to_arrays())

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        return cls(arrays["scaling"], Network(**under("network", arrays)))


def _standardise(features: NDArray[np.float32], scaling: NDArray[np.float32]) -> NDArray[np.float32]:
    return ((features - scaling[0]) / scaling[1]).clip(-LIMIT, LIMIT)


def _principal_axes(block: NDArray[np.float32]) -> NDArray[np.float32]:
    """Scaled so that the components have a mean variance of 1."""
    variances, axes = np.linalg.eigh(block.T @ block / len(block))
    return axes[:, -COMPONENTS:] / np.sqrt(variances[-COMPONENTS:].mean() + 1e-6)
