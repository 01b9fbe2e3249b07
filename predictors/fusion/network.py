"""Small neural networks: fitted by scikit-learn fold by fold, kept and run as arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from predictors.store import Arrays

Floats = NDArray[np.floating]
BATCH = 256


class Targets(NamedTuple):
    labels: NDArray[np.bool_]  # proteins x classes
    weights: Floats
    folds: NDArray[np.intp]  # counted from 0, with none empty

    def repeated(self, times: int) -> "Targets":
        return Targets(
            np.tile(self.labels, (times, 1)), np.tile(self.weights, times), np.tile(self.folds, times)
        )


class Recipe(NamedTuple):
    hidden: int
    epochs: int
    dropout: float = 0.0  # of the inputs
    decay: float = 1e-4
    rate: float = 1e-3


@dataclass(frozen=True)
class Network:
    """Members with one hidden layer each, whose logits are averaged. The first weights are bytes."""

    first: NDArray[np.int8]  # inputs x (members x hidden units)
    first_scale: Floats
    first_bias: Floats
    second: Floats  # members x hidden units x classes
    second_bias: Floats  # members x classes

    @classmethod
    def of(cls, first: Floats, first_bias: Floats, second: Floats, second_bias: Floats) -> Self:
        scale = np.maximum(np.abs(first).max(axis=0, initial=0), 1e-12) / 127
        return cls(np.rint(first / scale).astype(np.int8), scale, first_bias, second, second_bias)

    @classmethod
    def average(cls, members: Sequence[Self]) -> Self:
        first, *others = zip(*(each.to_arrays().values() for each in members), strict=True)
        return cls(np.hstack(first), *map(np.concatenate, others))

    @cached_property
    def _weights(self) -> Floats:
        # In doubles, since the order of BLAS's sums, and so their rounding, depends on the batch's size.
        return self.first.astype(np.float64) * self.first_scale

    def logits(self, inputs: Any, folds: NDArray[np.intp] | None = None) -> Floats:
        """With `folds`, each row is scored by just the member that was fitted without its fold."""
        members, width, classes = self.second.shape
        logits = np.zeros((inputs.shape[0], classes))
        for member in range(members):
            rows = slice(None) if folds is None else folds == member
            units = slice(member * width, (member + 1) * width)
            hidden = np.maximum(inputs[rows] @ self._weights[:, units] + self.first_bias[units], 0)
            logits[rows] += hidden @ self.second[member] + self.second_bias[member]
        return logits / members if folds is None else logits

    def to_arrays(self) -> Arrays:
        return {name: getattr(self, name) for name in self.__dataclass_fields__}


def fit_network(
    inputs: Any, targets: NDArray[np.bool_], weights: Floats, recipe: Recipe, seed: int
) -> Network:
    """The parameters are averaged over the later epochs, which generalises better than the last epoch's."""
    from sklearn.neural_network import MLPClassifier

    random, batch = np.random.default_rng(seed), min(BATCH, len(targets))
    model = MLPClassifier(
        (recipe.hidden,),
        alpha=recipe.decay,
        batch_size=batch,
        learning_rate_init=recipe.rate,
        random_state=seed,
    )
    # One column would be taken for a two-class problem, whose labels may not be all the same.
    width = targets.shape[1]
    targets = np.hstack([targets, targets[:, :1]]) if width == 1 else targets
    # A small set needs more passes to get as far.
    epochs = max(recipe.epochs, 200 * batch // len(targets))
    snapshots = []
    for epoch in range(epochs):
        noisy = _dropped(inputs, recipe.dropout, random)
        model.partial_fit(noisy, targets, classes=np.arange(targets.shape[1]), sample_weight=weights)
        if epoch >= epochs // 2:
            snapshots.append([each.copy() for each in (*model.coefs_, *model.intercepts_)])
    first, second, first_bias, second_bias = (np.mean(each, axis=0) for each in zip(*snapshots, strict=True))
    return Network.of(first, first_bias, second[None, :, :width], second_bias[None, :width])


def cross_fit(inputs: Any, targets: Targets, recipe: Recipe) -> Network:
    """The average of one network for each fold, fitted without that fold."""
    inputs, (labels, weights, folds) = inputs.astype(np.float32), targets
    others = (folds != fold for fold in range(folds.max() + 1))
    return Network.average(
        [
            fit_network(inputs[rows], labels[rows], weights[rows], recipe, seed)
            for seed, rows in enumerate(others)
        ]
    )


def _dropped(inputs: Any, share: float, random: np.random.Generator) -> Any:
    if not share:
        return inputs
    noisy = inputs.copy()
    values = noisy.data if sparse.issparse(noisy) else noisy
    values *= random.integers(256, size=values.shape, dtype=np.uint8) >= round(share * 256)
    values /= 1 - share
    return noisy
