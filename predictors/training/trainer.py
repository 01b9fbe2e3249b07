"""Fitting a model whose card says how well it does on proteins that it has not seen."""

from collections.abc import Collection, Sequence
from typing import Any

from predictors.evaluation.experiment import Experiment
from predictors.evaluation.scoring import scores_by_regime
from predictors.evaluation.splits import Fold
from predictors.observation import Regime

CARD_MEASURES = ("accuracy", "mean_class_accuracy", "mean_mcc", "calibration_error", "micro_f1", "macro_f1")


def train(experiment: Experiment, classes: Collection[str], folds: Sequence[Fold], test: str) -> Any:
    """The method fitted to all the proteins. `test` describes the folds, for the card.

    With no folds, or for a method that measures itself while fitting, nothing is added to the card.
    """
    model = experiment.fit()
    if folds and not model.card.get("reliability"):
        held_out = experiment.cross_validate(folds, list(Regime))
        regimes = scores_by_regime(experiment.proteins, held_out, classes, experiment.level)
        model.card["reliability"] = {regime: scores["reliability"] for regime, scores in regimes.items()}
        model.card["scores"] = [
            {"test": test, "regime": regime, "measure": measure} | scores["overall"][measure]
            for regime, scores in regimes.items()
            for measure in CARD_MEASURES
        ]
    return model
