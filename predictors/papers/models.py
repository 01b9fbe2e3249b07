"""What the two methods share in finding, checking and describing a stored model."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from loaders.errors import InputError
from predictors.reference import Reference
from predictors.store import SHIPPED, Arrays, Card, load_model
from predictors.training.labels import LabelledProtein

LOCATION_MODELS = ("twelve-class", "four-class")  # the first is the default


def open_model(model: str | Path, *methods: str) -> tuple[Card, Arrays]:
    """A model's folder, or a shipped location model by name. It must be of one of these methods."""
    path = SHIPPED / model if str(model) in LOCATION_MODELS and not Path(model).exists() else Path(model)
    if not path.exists():
        raise InputError(path, f"there is no such model; give a folder, {' or '.join(LOCATION_MODELS)}")
    card, arrays = load_model(path)
    if card.get("method") not in methods:
        raise InputError(path, f"this is a model for the method {card.get('method')}, not {methods[0]}")
    return card, arrays


def trainable(labels: Sequence[LabelledProtein]) -> list[int]:
    """The rows that both papers train on: eukaryotic proteins with one location."""
    return [row for row, each in enumerate(labels) if len(each.locations) == 1 and each.group.is_eukaryote]


def describe(method: str, labels: Sequence[LabelledProtein], reference: Reference | None) -> Card:
    counts = dict(sorted(Counter(protein.locations[0] for protein in labels).items()))
    return {
        "method": method,
        "classes": list(counts),
        "proteins_by_class": counts,
        "reference": reference.info if reference else None,
        "training_accessions": [protein.accession for protein in labels],
    }
