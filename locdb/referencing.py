"""Keeps this installation's reference in step with its source files."""

import hashlib
from contextlib import suppress
from pathlib import Path
from typing import Any

from rich.console import Console

from loaders.downloads import Download
from loaders.errors import InputError
from loaders.ontology import Ontology
from loaders.proteins import read_proteins
from locdb.predicting import REFERENCE
from locdb.uniprot import uniprot
from predictors.reference import Reference


def update_reference(swissprot: Path | None, ontology: Path | None, path: Path = REFERENCE) -> Reference:
    """Builds the reference, unless a sound one came from these very files. Downloads those not given."""
    with uniprot() as service:
        # The user's file comes first, so that a wrong name shows before a long download.
        given = {"swissprot": swissprot, "ontology": ontology}
        sources = {role: _describe(file) for role, file in given.items() if file}
        ontology = ontology or _downloaded(service.ontology(), "ontology", sources)
        swissprot = swissprot or _downloaded(service.swissprot(), "swissprot", sources)
    with suppress(InputError):
        if _contents((current := Reference(path)).info["sources"]) == _contents(sources):
            return current
    with Console(stderr=True).status("Building the reference (about 2 minutes for Swiss-Prot)"):
        return Reference.build(read_proteins(swissprot), Ontology.from_obo(ontology), path, sources)


def _contents(sources: dict[str, Any]) -> dict[str, Any]:
    """A new name or release label on the same bytes is no reason to build again."""
    return {role: (source.get("sha256"), "url" in source) for role, source in sources.items()}


def _downloaded(download: Download, role: str, sources: dict[str, Any]) -> Path:
    path = Path(download.path)
    sources[role] = {
        "file": path.name,
        "sha256": download.sha256,
        "url": download.url,
        "release": download.release,
    }
    return path


def _describe(file: Path) -> dict[str, Any]:
    with file.open("rb") as stream:
        return {"file": file.name, "sha256": hashlib.file_digest(stream, "sha256").hexdigest()}
