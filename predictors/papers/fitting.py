"""Fitting one-against-one machines to a kernel matrix, with LIBSVM."""

from concurrent.futures import ThreadPoolExecutor
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn import config_context
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC

from loaders.errors import LocdbError
from predictors.papers.svm import OneAgainstOne, fixed_point
from predictors.parallel import available_cores

PLATT_FOLDS = 5
# The kernel matrix takes four bytes for each pair of proteins.
MAX_PROTEINS = 25_000
MAX_THREADS = 4  # each holds copies of its pair's part of the matrix


def check_size(labels: NDArray[Any]) -> None:
    if len(labels) > MAX_PROTEINS:
        raise LocdbError(f"This method trains on at most {MAX_PROTEINS:,} proteins, not {len(labels):,}.")
    if len(set(labels)) < 2:
        raise LocdbError("Training needs proteins of at least two compartments, each with a single location.")


def fit_machines(kernel: NDArray[np.floating], labels: NDArray[Any], C: float) -> OneAgainstOne:
    """The machines, with sigmoids fitted to cross-validated decisions as LIBSVM does."""
    classes = np.unique(labels)
    pairs = list(combinations(classes, 2))
    coefficients = np.zeros((len(labels), len(pairs)), dtype=np.float32)
    intercepts, sigmoids = np.zeros(len(pairs)), np.zeros((2, len(pairs)))

    def fit_pair(column: int, pair: tuple[str, str]) -> None:
        rows, block, is_first = _pair_problem(kernel, labels, pair)
        everyone = np.ones(len(rows), dtype=bool)
        coefficients[rows, column], intercepts[column] = _fit(block, is_first, everyone, C)
        # Rows are sorted by class, so dealing them out in turn stratifies the folds.
        folds = np.arange(len(rows)) % PLATT_FOLDS
        held_out = np.zeros(len(rows))
        for fold in np.unique(folds):
            weights, intercept = _fit(block, is_first, folds != fold, C)
            held_out[folds == fold] = block[folds == fold] @ weights + intercept
        sigmoids[:, column] = _platt(held_out, is_first)

    with ThreadPoolExecutor(min(available_cores(), MAX_THREADS)) as pool:
        list(pool.map(fit_pair, range(len(pairs)), pairs))
    return OneAgainstOne(classes, coefficients, intercepts, sigmoids)


def leave_one_out_decisions(
    kernel: NDArray[np.floating], labels: NDArray[Any], C: float, machines: OneAgainstOne
) -> NDArray[np.float64]:
    """Each protein's decisions by machines fitted without it.

    Removing a protein changes only the machines in which it is a support vector, so only those are refitted.
    """
    decisions = machines.decisions(kernel)

    def refit(column: int, pair: tuple[str, str]) -> None:
        rows, block, is_first = _pair_problem(kernel, labels, pair)
        for place in np.flatnonzero(machines.coefficients[rows, column]):
            weights, intercept = _fit(block, is_first, np.arange(len(rows)) != place, C)
            decisions[rows[place], column] = block[place] @ weights + intercept

    with ThreadPoolExecutor(min(available_cores(), MAX_THREADS)) as pool:
        list(pool.map(refit, range(decisions.shape[1]), combinations(machines.classes, 2)))
    return decisions


def _pair_problem(
    kernel: NDArray[np.floating], labels: NDArray[Any], pair: tuple[str, str]
) -> tuple[NDArray[np.intp], NDArray[np.float64], NDArray[np.bool_]]:
    rows = np.concatenate([np.flatnonzero(labels == label) for label in pair])
    return rows, kernel[np.ix_(rows, rows)].astype(np.float64), labels[rows] == pair[0]


def _fit(
    kernel: NDArray[np.float64], is_first: NDArray[np.bool_], kept: NDArray[np.bool_], C: float
) -> tuple[NDArray[np.float64], float]:
    """The coefficient of every row and the intercept, fitted on the kept rows."""
    weights = np.zeros(len(kernel))
    if len(set(is_first[kept])) < 2:
        return weights, 1.0 if is_first[kept][0] else -1.0
    with config_context(assume_finite=True, skip_parameter_validation=True):
        machine = SVC(C=C, kernel="precomputed").fit(kernel[kept].compress(kept, axis=1), is_first[kept])
    weights[np.flatnonzero(kept)[machine.support_]] = fixed_point(machine.dual_coef_[0], 12)
    return weights, float(machine.intercept_[0])


def _platt(decisions: NDArray[np.float64], is_first: NDArray[np.bool_]) -> tuple[float, float]:
    """Platt's softened targets keep the slope finite when the classes separate."""
    firsts, seconds = is_first.sum(), (~is_first).sum()
    targets = np.where(is_first, (firsts + 1) / (firsts + 2), 1 / (seconds + 2))
    sigmoid = LogisticRegression(C=1e4).fit(
        np.tile(decisions, 2)[:, None], np.repeat([1, 0], len(decisions)), np.append(targets, 1 - targets)
    )
    return sigmoid.coef_[0, 0], sigmoid.intercept_[0]
