"""Finds ESM-2's weights: in the folder that LOCDB_ESM_FOLDER names, else on Hugging Face."""

import hashlib
import os
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from loaders.errors import InputError, LocdbError

REPOSITORY, FILE = "facebook/esm2_t12_35M_UR50D", "model.safetensors"
REVISION = "6fbf070e65b0b7291e7bbcd451118c216cff79d8"
SHA256 = "e35647818e0e064351d4531ed480d225a002567b4b2b93ad3a9246d753150fc0"
HEADS = 20


def load_weights() -> dict[str, NDArray[Any]]:
    from safetensors.numpy import load

    folder = os.environ.get("LOCDB_ESM_FOLDER")
    path = Path(folder, FILE).expanduser() if folder else _download()
    content = path.read_bytes() if path.is_file() else b""
    if hashlib.sha256(content).hexdigest() != SHA256:
        raise InputError(path, f"is missing, damaged, or not the {FILE} of {REPOSITORY}")
    return load(content)


def _download() -> Path:
    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(REPOSITORY, FILE, revision=REVISION))
    except Exception as error:  # the client's errors have no common base
        raise LocdbError(
            f"The language model {REPOSITORY} could not be downloaded from Hugging Face: {error}\n"
            f"Try again, or put its {FILE} in a folder and name that in LOCDB_ESM_FOLDER."
        ) from error
