"""Scores of predicted against known locations, each with a 95% bootstrap interval.

Every measure is a function of sums over proteins, so all resamples together are one matrix product.
"""

import warnings
from collections import Counter
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from predictors.prediction import Call

RESAMPLES = 1000
CALIBRATION_BINS = 10
NO_CALL = "none"

Truth = Sequence[Collection[str]]
Calls = Sequence[Sequence[Call]]  # for each protein, best first
Samples = NDArray[np.float64]  # the value on the data, then on each resample


def score(truth: Truth, calls: Calls) -> dict[str, Any]:
    """All the scores, as JSON. The top call is right if it is any of the protein's locations."""
    classes, overall, per_class = resampled(truth, calls)
    support = Counter(slug for locations in truth for slug in locations)
    confusion = Counter(zip(*_single_labels(truth, calls), strict=True))
    called = sorted({*classes, *(top for _, top in confusion)})
    return {
        "proteins": len(truth),
        "overall": {name: interval(samples) for name, samples in overall.items()},
        "classes": {
            slug: {"proteins": support[slug]} | {name: interval(s[:, place]) for name, s in per_class.items()}
            for place, slug in enumerate(classes)
        },
        "confusion": {true: {top: confusion[true, top] for top in called} for true in classes},
        "reliability": reliability_table(truth, calls),
    }


def difference(truth: Truth, calls: Calls, baseline: Calls, measure: str) -> dict[str, float | None]:
    """How far an overall measure exceeds a baseline's, both taken on the same resamples."""
    return interval(resampled(truth, calls)[1][measure] - resampled(truth, baseline)[1][measure])


def interval(samples: Samples) -> dict[str, float | None]:
    if np.isnan(samples[0]):
        return dict.fromkeys(("value", "low", "high"))
    low, high = np.nanpercentile(samples[1:], [2.5, 97.5])
    return {"value": round(float(samples[0]), 4), "low": round(float(low), 4), "high": round(float(high), 4)}


def resampled(truth: Truth, calls: Calls) -> tuple[list[str], dict[str, Samples], dict[str, Samples]]:
    """The classes, the overall measures and those of each class."""
    count, classes = len(truth), sorted({slug for locations in truth for slug in locations})
    random = np.random.default_rng(0)
    weights = np.ones((RESAMPLES + 1, count), dtype=np.float32)
    for row in weights[1:]:
        row[:] = np.bincount(random.integers(count, size=count), minlength=count)

    def total(values: Any) -> Samples:
        return (weights @ np.asarray(values, dtype=np.float32)).astype(float)

    def two_by_two(actual: Truth, called: Truth) -> tuple[Samples, Samples, Samples, Samples]:
        """True positives, positives, calls, and Matthews's coefficient."""
        is_in, said = (np.array([[c in each for c in classes] for each in rows]) for rows in (actual, called))
        hits, real, made = total(is_in & said), total(is_in), total(said)
        spread = np.sqrt(real * made * (count - real) * (count - made))
        return (
            hits,
            real,
            made,
            np.where(real > 0, (count * hits - real * made) / np.maximum(spread, 1), np.nan),
        )

    true, top = _single_labels(truth, calls)
    right = np.array(true) == np.array(top)
    confidence = np.array([each[0].probability if each else 0 for each in calls])
    bins = np.eye(CALIBRATION_BINS)[
        np.minimum(confidence * CALIBRATION_BINS, CALIBRATION_BINS - 1).astype(int)
    ]
    sets = [{call.compartment for call in each} for each in calls]
    jaccard = np.array([len(s & set(t)) / len(s | set(t)) for s, t in zip(sets, truth, strict=True)])
    sizes = total([len(s) + len(t) for s, t in zip(sets, truth, strict=True)])
    top_hits, top_real, _, mcc = two_by_two([[each] for each in true], [[each] for each in top])
    hits, real, made, multi_label_mcc = two_by_two(truth, sets)
    # A class can be missing from a resample; its measures are then undefined, and left out of the means.
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        per_class = {
            "accuracy": top_hits / top_real,
            "mcc": mcc,
            "precision": hits / made,
            "recall": hits / real,
            "f1": 2 * hits / (real + made),
            "multi_label_mcc": multi_label_mcc,
        }
        overall = {
            "accuracy": total(right) / count,
            "mean_class_accuracy": np.nanmean(per_class["accuracy"], axis=1),
            "mean_mcc": np.nanmean(mcc, axis=1),
            "calibration_error": np.abs(total(bins * (right - confidence)[:, None])).sum(axis=1) / count,
            "micro_f1": 2 * hits.sum(axis=1) / sizes,
            "macro_f1": np.nanmean(per_class["f1"], axis=1),
            "jaccard": total(jaccard) / count,
            "exact_match": total(jaccard == 1) / count,
        }
    return classes, overall, per_class


def reliability_table(truth: Truth, calls: Calls) -> list[dict[str, Any]]:
    """For each index that occurs: the top calls at it, and at it or above (`coverage`, `accuracy_above`).

    `expected_accuracy` is the accuracy smoothed so that it never falls as the index rises.
    """
    from scipy.optimize import isotonic_regression

    tops = [(each[0], locations) for each, locations in zip(calls, truth, strict=True) if each]
    made = Counter(call.reliability_index for call, _ in tops)
    right = Counter(call.reliability_index for call, locations in tops if call.compartment in locations)
    indices = sorted(made)
    counts, hits = (np.array([counter[index] for index in indices], dtype=float) for counter in (made, right))
    # Laplace's rule keeps three right out of three from promising certainty.
    expected = isotonic_regression((hits + 1) / (counts + 2), weights=counts).x if indices else []
    return [
        {
            "index": index,
            "proteins": made[index],
            "accuracy": round(right[index] / made[index], 4),
            "expected_accuracy": round(float(expected[place]), 3),
            "coverage": round(float(counts[place:].sum() / len(truth)), 4),
            "accuracy_above": round(float(hits[place:].sum() / counts[place:].sum()), 4),
        }
        for place, index in enumerate(indices)
    ]


def _single_labels(truth: Truth, calls: Calls) -> tuple[list[str], list[str]]:
    """One true and one called class for each protein. Of several locations, the one called counts."""
    top = [each[0].compartment if each else NO_CALL for each in calls]
    return [call if call in known else min(known) for call, known in zip(top, truth, strict=True)], top
