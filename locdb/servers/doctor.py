"""The checks of `locdb doctor`. Each says what it found, or raises an error that says how to mend it."""

import hashlib
import os
import shutil
from collections.abc import Callable

from django.conf import settings
from django.db import connection

from loaders.errors import LocdbError
from locdb.catalogue.command import migrate
from locdb.catalogue.models import Build, Release
from locdb.predicting import open_reference
from locdb.search.indexing import status
from locdb.servers.postgres import OLDEST
from predictors import mmseqs
from predictors.store import SHIPPED, load_model

LEAST_FREE_GB = 1


def home() -> str:
    existing = next(path for path in (settings.LOCDB_HOME, *settings.LOCDB_HOME.parents) if path.exists())
    if not (existing.is_dir() and os.access(existing, os.W_OK)):
        raise LocdbError(f"{existing} is not a folder that you can write in. Set LOCDB_HOME to one.")
    if (free := shutil.disk_usage(existing).free / 1e9) < LEAST_FREE_GB:
        raise LocdbError(
            f"{settings.LOCDB_HOME} has {free:.1f} GB free. `locdb releases drop` can free some."
        )
    return f"{settings.LOCDB_HOME}, with {free:,.0f} GB free"


def homolog_search() -> str:
    mmseqs.run("version")
    return str(shutil.which("mmseqs"))


def reference() -> str:
    if (found := open_reference()) is None:
        raise LocdbError("none is built, so only the method `sequence` works. Run `locdb reference`.")
    return f"{len(found):,} proteins, Gene Ontology of {found.info['ontology']}"


def models() -> str:
    folders = sorted(card.parent for card in SHIPPED.glob("*/card.json"))
    try:
        for folder in folders:
            load_model(folder)
    except LocdbError as error:
        raise LocdbError(f"{error}. Install locdb again.") from error
    return ", ".join(folder.name for folder in folders)


def language_model() -> str:
    from huggingface_hub import try_to_load_from_cache

    from predictors.esm import weights

    cached = try_to_load_from_cache(weights.REPOSITORY, weights.FILE, revision=weights.REVISION)
    if not (cached or os.environ.get("LOCDB_ESM_FOLDER")):
        return f"{weights.REPOSITORY} will be downloaded on first use"
    weights.load_weights()
    return weights.REPOSITORY


def database() -> str:
    if (major := connection.get_database_version()[0]) < OLDEST:
        raise LocdbError(f"the server has version {major}, and locdb needs {OLDEST} or later")
    migrate()
    return f"version {major}, {'at DATABASE_URL' if settings.DATABASE_URL else 'private'}"


def release() -> str:
    if (published := Release.objects.published()) is None:
        raise LocdbError("none is published. Run `locdb build`, or try `locdb demo`.")
    owners: list[Release | Build] = [published, *published.builds.all()]
    for owner in owners:
        for file in owner.files:
            path, advice = owner.folder / file["name"], f"run `locdb releases publish {published}`"
            if not path.exists():
                raise LocdbError(f"{path} is missing: {advice}.")
            with path.open("rb") as stream:
                if hashlib.file_digest(stream, "sha256").hexdigest() != file["sha256"]:
                    raise LocdbError(f"{path} is damaged: delete it and {advice}.")
    return f"{published}, with {published.protein_count:,} proteins; its downloads match their checksums"


def search_server() -> str:
    if not settings.ELASTICSEARCH_URL:
        return "ELASTICSEARCH_URL is not set, so PostgreSQL answers searches"
    return status(Release.objects.published())


def site_settings() -> str:
    if settings.DEBUG:
        raise LocdbError("LOCDB_DEBUG is on, which shows visitors your settings. Unset it.")
    return f"answers as {', '.join(settings.ALLOWED_HOSTS)}"


CHECKS: dict[str, Callable[[], str]] = {
    "Home": home,
    "MMseqs2": homolog_search,
    "Reference": reference,
    "Models": models,
    "Language model": language_model,
    "PostgreSQL": database,
    "Release": release,
    "Search server": search_server,
    "Site": site_settings,
}
