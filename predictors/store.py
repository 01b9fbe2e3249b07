"""Models are data: a folder with a JSON card and NumPy arrays. Nothing in it can run."""

import hashlib
import io
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from loaders.errors import InputError

FORMAT_VERSION = 1
SHIPPED = Path(__file__).with_name("models")

Card = dict[str, Any]
Arrays = dict[str, NDArray[Any]]


def prefixed(prefix: str, arrays: Arrays) -> Arrays:
    return {f"{prefix}.{name}": array for name, array in arrays.items()}


def under(prefix: str, arrays: Arrays) -> Arrays:
    """The inverse of `prefixed`, leaving out the other arrays."""
    return {name.removeprefix(f"{prefix}."): a for name, a in arrays.items() if name.startswith(f"{prefix}.")}


def save_model(path: Path, card: Card, arrays: Mapping[str, NDArray[Any]]) -> None:
    """Writes the card with the format version and the arrays' `sha256`."""
    packed = io.BytesIO()
    np.savez_compressed(packed, allow_pickle=False, **arrays)
    card = card | {"format_version": FORMAT_VERSION, "sha256": hashlib.sha256(packed.getvalue()).hexdigest()}
    path.mkdir(parents=True, exist_ok=True)
    (path / "arrays.npz").write_bytes(packed.getvalue())
    (path / "card.json").write_text(json.dumps(card, indent=1) + "\n")


def read_card(path: Path, name: str = "card.json", version: int = FORMAT_VERSION) -> Card:
    """The JSON file that describes a stored folder, if its format is the one that this release reads."""
    try:
        card = json.loads((path / name).read_bytes())
        found = card["format_version"]
    except OSError as error:
        raise InputError(path, f"cannot read {name}: {error.strerror}") from error
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(path, f"{name} is damaged") from error
    if found != version:
        raise InputError(path, f"has format version {found}, and this release of locdb reads {version}")
    return card


def load_model(path: Path) -> tuple[Card, Arrays]:
    card = read_card(path)
    file = path / "arrays.npz"
    packed = file.read_bytes() if file.exists() else b""
    if hashlib.sha256(packed).hexdigest() != card.get("sha256"):
        raise InputError(file, "is damaged: its checksum is not the one on the model's card")
    return card, dict(np.load(io.BytesIO(packed), allow_pickle=False))
