"""What the experiments share."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from loaders.errors import LocdbError
from locdb.predicting import CACHE, open_reference
from predictors.evaluation import metrics
from predictors.evaluation.experiment import Experiment
from predictors.evaluation.report import table, with_interval
from predictors.observer import Observer
from predictors.prediction import Call
from predictors.training.labels import LabelledProtein

MEASURES = ("accuracy", "mean_class_accuracy", "mean_mcc")


class Bench:
    def __init__(self, data: Path, plots: Path) -> None:
        if (reference := open_reference()) is None:
            raise LocdbError("The experiments need a reference. Build one with `locdb reference`.")
        self.data, self.plots, self.reference = data, plots, reference

    def experiment(self, method: Any, proteins: Sequence[LabelledProtein], **options: Any) -> Experiment:
        return Experiment(method, proteins, Observer(self.reference, CACHE), method.levels[0], options, CACHE)


def as_calls(classes: Iterable[str]) -> list[list[Call]]:
    """For a classifier that gives only a class."""
    return [[Call(str(slug), 1, 10)] for slug in classes]


def summary(truth: metrics.Truth, calls: metrics.Calls) -> list[str]:
    overall = metrics.resampled(truth, calls)[1]
    return [f"{len(truth):,}", *(with_interval(metrics.interval(overall[each])) for each in MEASURES)]


def summaries(rows: Mapping[str, Sequence[str]]) -> str:
    header = ["", "Proteins", "Accuracy", "Mean class accuracy", "Mean MCC"]
    return table(header, ([name, *cells] for name, cells in rows.items()))


def gain(truth: metrics.Truth, calls: metrics.Calls, baseline: metrics.Calls) -> list[str]:
    return ["", *(with_interval(metrics.difference(truth, calls, baseline, each)) for each in MEASURES)]
