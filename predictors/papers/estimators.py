"""The papers' classifiers as scikit-learn estimators. Predicting with a stored model does not import this."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin

from predictors.papers.fitting import check_size, fit_machines, leave_one_out_decisions
from predictors.papers.neighbours import decide
from predictors.papers.peptides import ENCODINGS, PeptideKernel, PeptideSvm
from predictors.papers.similarity import TermIndex
from predictors.papers.svm import RbfSvm, quantise, rbf_kernel
from predictors.papers.terms import EXACT_MATCH, TermMeasure


class CoupledSVC(ClassifierMixin, BaseEstimator):
    """LOCSVMPSI's classifier: an RBF SVM with probabilities by pairwise coupling.

    Features are standardised, and `gamma` is in units of one over their number. `svm_` is the fitted model.
    """

    def __init__(self, C: float = 4, gamma: float = 1) -> None:
        self.C, self.gamma = C, gamma

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        self._fit(np.asarray(X), np.asarray(y))
        return self

    def predict_proba(self, X: ArrayLike) -> NDArray[np.float64]:
        return self.svm_.predict_proba(np.asarray(X))

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        return self.classes_[self.predict_proba(X).argmax(axis=1)]

    def fit_leave_one_out(self, X: ArrayLike, y: ArrayLike) -> NDArray[np.float64]:
        """Fits, and gives each protein's decisions by machines fitted without it."""
        kernel, machines = self._fit(np.asarray(X), np.asarray(y))
        return leave_one_out_decisions(kernel, np.asarray(y), self.C, machines)

    def _fit(self, features: NDArray[Any], labels: NDArray[Any]) -> tuple[NDArray[np.float32], Any]:
        check_size(labels)
        scaling = np.array([features.mean(axis=0), np.maximum(features.std(axis=0), 1e-6)], dtype=np.float32)
        vectors = quantise(features, scaling).astype(np.float32)
        kernel = rbf_kernel(vectors, vectors, self.gamma)
        machines = fit_machines(kernel, labels, self.C)
        used = machines.coefficients.any(axis=1)
        compact = replace(machines, coefficients=machines.coefficients[used])
        self.classes_, self.svm_ = machines.classes, RbfSvm(scaling, vectors[used], self.gamma, compact)
        return kernel, machines


class PeptideSVC(ClassifierMixin, BaseEstimator):
    """GO-AA's sequence module, on sequences as text. `C` and `gamma` hold a value for each of `encodings`."""

    def __init__(
        self,
        encodings: Sequence[tuple[int, int | None]] = ENCODINGS,
        C: Sequence[float] = (4, 16, 4, 4),
        gamma: Sequence[float] = (4, 8, 4, 2),
    ) -> None:
        self.encodings, self.C, self.gamma = encodings, C, gamma

    def fit(self, X: Sequence[str], y: ArrayLike) -> Self:
        self._fit(X, np.asarray(y))
        return self

    def predict_proba(self, X: Sequence[str]) -> NDArray[np.float64]:
        return self.svm_.vote(self.svm_.decisions(X))[1]

    def predict(self, X: Sequence[str]) -> NDArray[Any]:
        return self.classes_[self.svm_.vote(self.svm_.decisions(X))[0].argmax(axis=1)]

    def fit_leave_one_out(self, X: Sequence[str], y: ArrayLike) -> NDArray[np.float64]:
        """Fits, and gives each protein's decisions by machines fitted without it."""
        labels = np.asarray(y)
        each = zip(self._fit(X, labels), self.C, self.svm_.machines, strict=True)
        return np.stack([leave_one_out_decisions(matrix, labels, C, m) for matrix, C, m in each], axis=1)

    def _fit(self, sequences: Sequence[str], labels: NDArray[Any]) -> list[NDArray[np.float64]]:
        check_size(labels)
        settings = zip(self.encodings, self.gamma, strict=True)
        kernels = tuple(PeptideKernel.over(sequences, *encoding, gamma) for encoding, gamma in settings)
        matrices = [kernel(sequences) for kernel in kernels]
        machines = tuple(fit_machines(each, labels, C) for each, C in zip(matrices, self.C, strict=True))
        self.classes_, self.svm_ = machines[0].classes, PeptideSvm(kernels, machines)
        return matrices


class GoNeighboursClassifier(ClassifierMixin, BaseEstimator):
    """GO-AA's GO module, on sets of GO terms. It predicts "" where the sequence module must decide."""

    def __init__(
        self, measure: TermMeasure = EXACT_MATCH, similarity: str = "sum-match", neighbours: int = 1
    ) -> None:
        self.measure, self.similarity, self.neighbours = measure, similarity, neighbours

    def fit(self, X: Sequence[Collection[str]], y: ArrayLike) -> Self:
        self.index_, self.classes_ = TermIndex(X, self.measure), np.unique(y)
        self.members_ = np.asarray(y)[:, None] == self.classes_
        return self

    def predict(self, X: Sequence[Collection[str]]) -> NDArray[Any]:
        return self._decide(self.index_.similarities(X, self.similarity))

    def fit_leave_one_out(self, X: Sequence[Collection[str]], y: ArrayLike) -> NDArray[Any]:
        """Fits, and predicts each protein from all the others."""
        similarities = self.fit(X, y).index_.similarities(X, self.similarity)
        np.fill_diagonal(similarities, 0)
        return self._decide(similarities)

    def _decide(self, similarities: NDArray[np.float64]) -> NDArray[Any]:
        return np.append(self.classes_, "")[decide(similarities, self.members_, self.neighbours)[0]]
