"""The module that classifies a protein's ESM-2 embedding, with a few numbers from its whole sequence."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from predictors.fusion.network import Floats, Network, Recipe, Targets, cross_fit
from predictors.fusion.reduced_svm import ReducedSvm, SvmRecipe
from predictors.fusion.signals import TERMINAL, describe
from predictors.store import Arrays, prefixed, under

COMPONENTS = 96  # kept of each pooled block
LIMIT = 6  # standard deviations; an odd sequence should not throw the classifier far out


class Opinions(NamedTuple):
    logits: Floats  # the network's
    scores: Floats  # the SVM's


def embedding_features(sequences: Sequence[str], embeddings: Sequence[Any]) -> NDArray[np.float32]:
    flat = np.reshape(embeddings, (len(sequences), -1))
    return np.hstack([flat, [describe(sequence) for sequence in sequences]], dtype=np.float32)


@dataclass(frozen=True)
class EmbeddingClassifier:
    """A network on each block's principal components, with an SVM on them as a second opinion, or none."""

    scaling: NDArray[np.float32]  # mean and deviation
    axes: NDArray[np.int8]  # blocks x width x components
    units: NDArray[np.float32]  # of each block's axes
    network: Network
    svm: ReducedSvm | None = None

    @classmethod
    def fit(
        cls, features: NDArray[np.float32], targets: Targets, recipe: Recipe, svm: SvmRecipe | None = None
    ) -> Self:
        from predictors.esm.encoder import BLOCKS, WIDTH

        scaling = np.array([features.mean(axis=0), features.std(axis=0) + 0.01])
        blocks = np.hsplit(_standardise(features, scaling)[:, : BLOCKS * WIDTH], BLOCKS)
        exact = np.array([_principal_axes(block) for block in blocks])
        units = np.abs(exact).max(axis=(1, 2), keepdims=True) / 127
        axes = np.rint(exact / units).astype(np.int8)
        reduced = _reduce(features, scaling, axes, units)
        second = None if svm is None else ReducedSvm.fit(_on_sphere(reduced), targets, svm)
        return cls(scaling, axes, units, cross_fit(reduced, targets, recipe), second)

    def logits(self, features: NDArray[np.float32], folds: NDArray[np.intp] | None = None) -> Floats:
        return self.network.logits(_reduce(features, self.scaling, self.axes, self.units), folds)

    def opinions(self, features: NDArray[np.float32], folds: NDArray[np.intp] | None = None) -> Opinions:
        assert self.svm is not None
        reduced = _reduce(features, self.scaling, self.axes, self.units)
        return Opinions(self.network.logits(reduced, folds), self.svm.scores(_on_sphere(reduced), folds))

    def to_arrays(self) -> Arrays:
        arrays: Arrays = {"scaling": self.scaling, "axes": self.axes, "units": self.units}
        arrays |= prefixed("network", self.network.to_arrays())
        return arrays | prefixed("svm", self.svm.to_arrays() if self.svm else {})

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        network, svm = Network(**under("network", arrays)), under("svm", arrays)
        return cls(
            arrays["scaling"], arrays["axes"], arrays["units"], network, ReducedSvm(**svm) if svm else None
        )


def _reduce(
    features: NDArray[np.float32], scaling: NDArray[np.float32], axes: NDArray[np.int8], units: Floats
) -> Floats:
    count, width, _ = axes.shape
    *blocks, described = np.hsplit(_standardise(features, scaling), width * np.arange(1, count + 1))
    # The few measures would drown among the components, and rare terminal residues would stand out.
    weights = np.repeat([2, 0.5], [described.shape[1] - TERMINAL, TERMINAL])
    return np.hstack([*map(np.matmul, blocks, axes.astype(float) * units), described * weights])


def _on_sphere(vectors: Floats) -> Floats:
    return vectors / np.sqrt((vectors**2).mean(axis=1, keepdims=True) + 1e-9)


def _standardise(features: NDArray[np.float32], scaling: NDArray[np.float32]) -> NDArray[np.float32]:
    return ((features - scaling[0]) / scaling[1]).clip(-LIMIT, LIMIT)


def _principal_axes(block: NDArray[np.float32]) -> NDArray[np.float32]:
    """Scaled so that the components have a mean variance of 1."""
    variances, axes = np.linalg.eigh(block.T @ block / len(block))
    return axes[:, -COMPONENTS:] / np.sqrt(variances[-COMPONENTS:].mean() + 1e-6)
