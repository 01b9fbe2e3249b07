"""From predictions and labels, which may divide the cell differently, to scores."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from loaders.errors import LocdbError
from predictors.evaluation import metrics
from predictors.prediction import Call, Prediction
from predictors.training.labels import LabelledProtein, in_classes, most_specific, nearest_class


def comparable(
    proteins: Sequence[LabelledProtein],
    predictions: Mapping[int, Prediction],
    classes: Collection[str],
    level: str,
) -> tuple[metrics.Truth, metrics.Calls]:
    """Labels and calls in the same classes, in row order. Proteins in none of the classes are left out.

    Where only one side divides a compartment, as cytoskeleton from cytoplasm, the undivided one counts.
    """
    scored = {slug for prediction in predictions.values() for slug in prediction.probabilities}
    classes = {(level == "subcellular" and nearest_class(slug, scored)) or slug for slug in classes}
    truth, calls = [], []
    for row, prediction in sorted(predictions.items()):
        if not (locations := in_classes(proteins[row], classes)):
            continue
        made: dict[str, Call] = {}
        for call in prediction.subnuclear_calls if level == "subnuclear" else prediction.calls:
            slug = nearest_class(call.compartment, classes) or call.compartment
            made.setdefault(slug, replace(call, compartment=slug))
        truth.append(locations)
        calls.append([call for slug, call in made.items() if slug in most_specific(made)])
    if not truth:
        raise LocdbError(
            "No protein is left to test: each is in the training set, or in none of the classes."
        )
    return truth, calls


def scores_by_regime(
    proteins: Sequence[LabelledProtein],
    held_out: Mapping[Any, Mapping[int, Prediction]],
    classes: Collection[str],
    level: str,
) -> dict[str, dict[str, Any]]:
    return {
        str(r): metrics.score(*comparable(proteins, each, classes, level)) for r, each in held_out.items()
    }
