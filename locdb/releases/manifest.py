"""What a release holds and where it came from."""

import hashlib
from importlib import metadata
from pathlib import Path
from typing import Any

from loaders.errors import InputError
from locdb.catalogue.models import Build, Release

FORMAT_VERSION = 1
OPEN_LICENCE = "CC BY 4.0"
LICENCES = {"predictions": OPEN_LICENCE, "UniProt": OPEN_LICENCE, "Gene Ontology": OPEN_LICENCE}


def manifest(release: Release, builds: list[Build]) -> dict[str, Any]:
    return {
        "format_version": FORMAT_VERSION,
        "release": release.name,
        "created": release.created.isoformat(timespec="seconds"),
        "locdb": metadata.version("locdb"),
        "proteins": release.protein_count,
        "licences": LICENCES,
        "files": [file | {"path": file["name"]} for file in release.files],
        "predictors": {build.predictor.get("fingerprint"): build.predictor for build in builds},
        "proteomes": [
            {
                "id": build.proteome,
                "organism": build.organism,
                "taxon": build.taxon_id,
                "proteins": build.protein_count,
                "built": build.created.isoformat(timespec="seconds"),
                "predictor": build.predictor.get("fingerprint"),
                "sources": build.sources,
                "report": build.report,
                "files": [file | {"path": f"{build.proteome}/{file['name']}"} for file in build.files],
            }
            for build in builds
        ],
    }


def describe_source(path: Path, role: str, version: str = "", licence: str = "") -> dict[str, Any]:
    """An input file, without the folder that it lay in. Only downloads have a known version and licence."""
    if path.exists() and not path.is_file():
        raise InputError(path, "a build reads its inputs more than once, so this must be an ordinary file")
    with path.open("rb") as file:
        sha256 = hashlib.file_digest(file, "sha256").hexdigest()
    size = path.stat().st_size
    return {
        "role": role,
        "name": path.name,
        "size": size,
        "sha256": sha256,
        "version": version,
        "licence": licence,
    }
