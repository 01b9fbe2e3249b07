"""Held-out predictions of any method, in each regime."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from predictors.evaluation.splits import Fold, all_against_all, folds_from
from predictors.observation import Observation, Regime
from predictors.observer import Observer
from predictors.parallel import batched
from predictors.prediction import Prediction
from predictors.training.labels import LabelledProtein

BATCH_SIZE = 1000

HeldOut = dict[Regime, dict[int, Prediction]]  # by regime, then by the protein's row


@dataclass
class Experiment:
    """`method` is a class with `untrained(reference, **options)`, `fit(observations, labels)` and `predict`.

    It may have `predict_nuclear`, for proteins known to be nuclear, and a quicker `leave_one_out`;
    `reads_annotation = False` saves the search for training neighbours to hide.
    It is fitted to all that the reference says of the training proteins, as a shipped model is.
    """

    method: Any
    proteins: Sequence[LabelledProtein]
    observer: Observer
    level: str = "subcellular"
    options: Mapping[str, Any] = field(default_factory=dict)
    cache: Path | None = None
    progress: Callable[[Sequence[Any], str], Iterable[Any]] = lambda steps, description: steps

    @cached_property
    def identities(self) -> sparse.csr_array:
        return all_against_all([protein.sequence for protein in self.proteins], self.cache)

    @cached_property
    def annotated(self) -> list[Observation]:
        batches = self.progress(list(batched(self.proteins, BATCH_SIZE)), "Finding homologs")
        observed = (self.observer.observe([p.sequence for p in b], [p.group for p in b]) for b in batches)
        return [observation for batch in observed for observation in batch]

    def queries(self, regime: Regime) -> list[Observation]:
        """The proteins as the regime shows them. It hides labelled proteins, in the reference or not."""
        shown = [observation.under(regime) for observation in self.annotated]
        if regime is Regime.ANNOTATED or not getattr(self.method, "reads_annotation", True):
            return shown
        close = self.identities >= np.float32(regime.max_identity)
        rows = np.split(close.indices, close.indptr[1:-1])
        return [
            replace(each, hidden=each.hidden.union(self.proteins[other].accession for other in others))
            for each, others in zip(shown, rows, strict=True)
        ]

    def fit(self, rows: Iterable[int] | None = None) -> Any:
        chosen = list(range(len(self.proteins)) if rows is None else rows)
        return self._untrained().fit([self.annotated[r] for r in chosen], [self.proteins[r] for r in chosen])

    def cross_validate(self, folds: Sequence[Fold], regimes: Sequence[Regime]) -> HeldOut:
        queries = {regime: self.queries(regime) for regime in regimes}
        held_out: HeldOut = {regime: {} for regime in regimes}
        for fold in self.progress(folds, "Testing folds"):
            model, rows = self.fit(fold.train), fold.test.tolist()
            for regime, observations in queries.items():
                predictions = self._predict(model, [observations[row] for row in rows])
                held_out[regime].update(zip(rows, predictions, strict=True))
        return held_out

    def leave_one_out(self, regimes: Sequence[Regime]) -> HeldOut:
        if not hasattr(self.method, "leave_one_out"):
            return self.cross_validate(folds_from(range(len(self.proteins))), regimes)
        found = self._untrained().leave_one_out(self.annotated, self.proteins, *map(self.queries, regimes))
        return {regime: dict(enumerate(each)) for regime, each in zip(regimes, found, strict=True)}

    def test(self, model: Any, regimes: Sequence[Regime]) -> HeldOut:
        """An existing model's predictions, for the proteins that it was not trained on."""
        trained = set(model.card.get("training_accessions", ()))
        held_out: HeldOut = {}
        for regime in regimes:
            predictions = self._predict(model, [observation.under(regime) for observation in self.annotated])
            held_out[regime] = {
                row: prediction
                for row, (protein, prediction) in enumerate(zip(self.proteins, predictions, strict=True))
                if not prediction.in_training_set and protein.accession not in trained
            }
        return held_out

    def _untrained(self) -> Any:
        return self.method.untrained(self.observer.reference, **self.options)

    def _predict(self, model: Any, observations: Sequence[Observation]) -> list[Prediction]:
        nuclear = self.level == "subnuclear" and hasattr(model, "predict_nuclear")
        predict = model.predict_nuclear if nuclear else model.predict
        return [prediction for batch in batched(observations, BATCH_SIZE) for prediction in predict(batch)]
