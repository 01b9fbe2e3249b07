"""From calibrated probabilities to calls."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from predictors.evaluation.metrics import reliability_table
from predictors.evidence import expected_accuracy, reliability_index
from predictors.fusion.network import Floats, Targets
from predictors.observation import Observation, Regime
from predictors.prediction import Call
from predictors.store import Card

SEQUENCE = "sequence"
# A second location is never called below the first of these, and always above the second.
THRESHOLD_RANGE = (0.2, 0.5)


def situation(observation: Observation, method: str) -> str:
    """The regime whose measured figures suit a protein, going by its closest homolog."""
    if method == SEQUENCE:
        return SEQUENCE
    identity = max((each.identity for each in observation.homologs[:5]), default=0)
    return next(regime for regime in reversed(Regime) if identity < regime.max_identity)


def make_calls(
    probabilities: Mapping[str, float], card: Card, situation: str, scale: float = 1
) -> tuple[Call, ...]:
    """The likeliest compartment and any other above its threshold. `scale` is their parent's probability."""
    ranked = sorted(probabilities, key=probabilities.__getitem__, reverse=True)
    calls = []
    for slug in ranked[:1] + [s for s in ranked[1:] if probabilities[s] >= card["thresholds"][situation][s]]:
        probability = round(probabilities[slug] * scale, 4)
        index = reliability_index(probability)
        calls.append(Call(slug, probability, index, expected_accuracy(card, situation, index)))
    return tuple(calls)


def best_thresholds(labels: NDArray[np.bool_], probabilities: Floats) -> list[float]:
    """On calibrated probabilities, F1 is highest at a threshold of half that F1 (Lipton et al. 2014)."""
    thresholds = np.full(labels.shape[1], 0.4)
    for _ in range(3):
        called = probabilities >= thresholds
        thresholds = (called & labels).sum(axis=0) / np.maximum(called.sum(axis=0) + labels.sum(axis=0), 1)
    return thresholds.clip(*THRESHOLD_RANGE).round(3).tolist()


def measure_reliability(
    classes: Sequence[str], targets: Targets, probabilities: Floats
) -> list[dict[str, Any]]:
    """How often a held-out call is right at each index.

    Every compartment of 5% or more counts, called or not, since a subnuclear call can be that unlikely.
    """
    # Proteins count as often as their weights say, since those set the mixture that is calibrated for.
    counted = np.random.default_rng(0).random(len(probabilities)) < targets.weights / targets.weights.max()
    rows, columns = np.nonzero((probabilities >= 0.05) & counted[:, None])
    pairs = zip(columns.tolist(), probabilities[rows, columns].tolist(), strict=True)
    calls = [[Call(classes[column], p, reliability_index(p))] for column, p in pairs]
    return reliability_table([classes if right else () for right in targets.labels[rows, columns]], calls)
