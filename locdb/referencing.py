"""Keeps this installation's reference in step with its source files."""

import hashlib
from contextlib import suppress
from pathlib import Path
from typing import Any

from rich.console import Console

from loaders.errors import InputError
from loaders.ontology import Ontology
from loaders.proteins import read_proteins
from locdb.predicting import REFERENCE
from predictors.reference import Reference


def update_reference(swissprot: Path, ontology: Path, path: Path = REFERENCE) -> Reference:
    """Builds the reference, unless a sound one was built from these very files."""
    sources = {"swissprot": _describe(swissprot), "ontology": _describe(ontology)}
    with suppress(InputError):
        if (current := Reference(path)).info["sources"] == sources:
            return current
    with Console(stderr=True).status("Building the reference (about 2 minutes for Swiss-Prot)"):
        return Reference.build(read_proteins(swissprot), Ontology.from_obo(ontology), path, sources)


def _describe(file: Path) -> dict[str, Any]:
    with file.open("rb") as stream:
        return {"file": file.name, "sha256": hashlib.file_digest(stream, "sha256").hexdigest()}
