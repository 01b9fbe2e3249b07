"""The prediction methods, by name."""

import pkgutil
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from loaders.errors import LocdbError
from predictors.observation import Observation
from predictors.prediction import Prediction


class Method(Protocol):
    """What a method's class gives from `load(model, reference, **options)`."""

    card: dict[str, Any]
    fingerprint: str

    def predict(self, observations: Sequence[Observation]) -> list[Prediction]: ...


@dataclass(frozen=True)
class MethodEntry:
    class_name: str  # imported on use, to keep start-up short
    needs_reference: bool = True
    needs_embeddings: bool = False

    @property
    def implementation(self) -> Any:
        return pkgutil.resolve_name(self.class_name)


METHODS = {
    "fused": MethodEntry("predictors.fusion.method:Fused", needs_embeddings=True),
    "sequence": MethodEntry(
        "predictors.fusion.method:SequenceOnly", needs_reference=False, needs_embeddings=True
    ),
    "locsvmpsi": MethodEntry("predictors.papers.locsvmpsi:LocSvmPsi"),
    "go-aa": MethodEntry("predictors.papers.goaa:GoAa"),
}
DEFAULT_METHOD = "fused"


def method_named(name: str) -> MethodEntry:
    if name not in METHODS:
        raise LocdbError(f"There is no method {name!r}. Choose from {', '.join(METHODS)}.")
    return METHODS[name]
