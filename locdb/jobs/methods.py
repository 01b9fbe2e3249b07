"""The methods that this installation offers, with their predictors kept loaded."""

import threading
from pathlib import Path
from typing import TYPE_CHECKING

from loaders.errors import LocdbError
from locdb import predicting
from locdb.catalogue.models import Release
from predictors.methods import DEFAULT_METHOD, METHODS

if TYPE_CHECKING:
    from predictors.pipeline import Predictor

_lock = threading.Lock()
_loaded: dict[Path | None, dict[str, "Predictor"]] = {}  # by the reference's folder, then by method


def offered() -> list[str]:
    return [name for name, entry in METHODS.items() if _reference_folder() or not entry.needs_reference]


def default_method() -> str:
    """That of the newest proteome, so that its proteins get the answers on their pages, at once."""
    release = Release.objects.published()
    newest = release.builds.order_by("-pk").values_list("method", flat=True)[:1] if release else []
    usable = offered()
    return next((name for name in (*newest, DEFAULT_METHOD, *usable) if name in usable), DEFAULT_METHOD)


def predictor_for(method: str) -> "Predictor":
    """It is loaded again once `locdb reference` has replaced the reference."""
    if method not in offered():  # or `predictor_from` would choose another
        raise LocdbError(f"The method {method} is unknown, or needs `locdb reference`.")
    with _lock:
        if (folder := _reference_folder()) not in _loaded:
            _loaded.clear()
        predictors = _loaded.setdefault(folder, {})
        if method not in predictors:
            shared = next((each.reference for each in predictors.values()), None)
            predictors[method] = predicting.predictor_from({"method": method}, shared)
        return predictors[method]


def _reference_folder() -> Path | None:
    return predicting.REFERENCE.resolve() if predicting.REFERENCE.exists() else None
