"""The download files of builds and releases. They are written from PostgreSQL, so they can be made again."""

import hashlib
import json
import os
import shutil
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import date
from pathlib import Path
from typing import Any

from django.conf import settings
from isal import igzip

from locdb.catalogue.models import Build, ProteinDetail, Release
from locdb.exports import FORMATS, PROTEIN_COLUMNS, Row, export, flat_row
from locdb.releases.manifest import manifest

# A gzip file may be a series of members. With the header as a member of its own, the file of all proteomes is
# their bodies copied end to end, and nothing is compressed twice.
TEXT_FORMATS = ("tsv", "jsonl", "gaf", "deeploc")
ROWS_AT_ONCE = 2000


def write_build_files(build: Build) -> None:
    day = build.created.date()
    with _new_folder(build.folder) as folder, ExitStack() as stack:
        paths = _paths(folder, build.proteome)
        files = {name: stack.enter_context(paths[name].open("wb")) for name in TEXT_FORMATS}
        for name, file in files.items():
            file.write(_compress(_text(name, [], day)))

        def written_as_text() -> Iterator[Row]:
            for rows in _batches(build):
                for name, file in files.items():
                    file.write(_compress(_text(name, rows, day).removeprefix(_text(name, [], day))))
                yield from rows

        with paths["parquet"].open("wb") as file:
            file.writelines(export("parquet", written_as_text(), PROTEIN_COLUMNS))
        stack.close()
        build.files = [_describe(path, name) for name, path in paths.items()]
    build.save(update_fields=["files"])


def write_release_files(release: Release) -> None:
    builds = list(release.builds.order_by("proteome"))
    with _new_folder(release.folder) as folder:
        release.files = []
        if builds and release.protein_count <= settings.COMBINED_DOWNLOAD_LIMIT:
            for name, path in _paths(folder, f"locdb-{release.name}").items():
                _combine(name, builds, path, release.created.date())
                release.files.append(_describe(path, name))
        (folder / "manifest.json").write_text(json.dumps(manifest(release, builds), indent=1) + "\n")
        release.files.append(_describe(folder / "manifest.json", "manifest"))
    release.save(update_fields=["files"])


def has_files(owner: Build | Release) -> bool:
    paths = {owner.folder / file["name"]: file["size"] for file in owner.files}
    return bool(paths) and all(path.exists() and path.stat().st_size == size for path, size in paths.items())


def restore_build_files(release: Release) -> bool:
    """Write the files that are missing, as after a restore. Says whether any were."""
    lacking = [build for build in release.builds.only("files", "proteome") if not has_files(build)]
    for build in lacking:
        write_build_files(build)
    return bool(lacking)


def remove_stray_folders() -> None:
    """Those of builds and releases that were deleted, or whose making was interrupted."""
    for model in (Build, Release):
        kept = set(map(str, model.objects.values_list("pk", flat=True)))
        for folder in model().folder.parent.glob("*"):
            if folder.name not in kept:
                shutil.rmtree(folder)


def _batches(build: Build) -> Iterator[list[Row]]:
    first = build.id_range[0]
    for start in range(first, first + build.protein_count, ROWS_AT_ONCE):
        ids = (start, start + ROWS_AT_ONCE - 1)
        details = ProteinDetail.objects.filter(protein__id__range=ids).order_by("pk").defer("curated_json")
        channels = (
            build.protein_set.filter(pk__range=ids).order_by("pk").values_list("curated", "experimental")
        )
        yield [
            flat_row(
                detail.record,
                detail.prediction,
                proteome=build.proteome,
                curated_locations=curated,
                experimental_locations=experimental,
            )
            for detail, (curated, experimental) in zip(details, channels, strict=True)
        ]


def _combine(name: str, builds: list[Build], path: Path, day: date) -> None:
    sources = [_paths(build.folder, build.proteome)[name] for build in builds]
    if name == "parquet":
        from pyarrow import parquet

        with parquet.ParquetWriter(path, parquet.read_schema(sources[0]), compression="zstd") as writer:
            for source in sources:
                for batch in parquet.ParquetFile(source).iter_batches():
                    writer.write_batch(batch)
        return
    with path.open("wb") as combined:
        combined.write(_compress(_text(name, [], day)))
        for source in sources:
            with source.open("rb") as file:
                file.seek(_header_size(file.read(2**16)))
                shutil.copyfileobj(file, combined, 2**20)


def _header_size(start: bytes) -> int:
    member = zlib.decompressobj(wbits=31)
    member.decompress(start)
    return len(start) - len(member.unused_data)


def _paths(folder: Path, stem: str) -> dict[str, Path]:
    return {
        name: folder / f"{stem}{FORMATS[name].suffix}{'.gz' if name in TEXT_FORMATS else ''}"
        for name in ("tsv", "parquet", *TEXT_FORMATS[1:])
    }


def _text(name: str, rows: list[Row], day: date) -> bytes:
    return b"".join(export(name, rows, PROTEIN_COLUMNS, day))


def _compress(text: bytes) -> bytes:
    return igzip.compress(text, mtime=0)


def _describe(path: Path, name: str) -> dict[str, Any]:
    with path.open("rb") as file:
        os.fsync(file.fileno())  # on disk before the database says that it is
        sha256 = hashlib.file_digest(file, "sha256").hexdigest()
    return {"name": path.name, "format": name, "size": path.stat().st_size, "sha256": sha256}


@contextmanager
def _new_folder(folder: Path) -> Iterator[Path]:
    """A draft that becomes `folder` once it is whole. There is one writer, so one draft serves."""
    draft = folder.with_name("draft")
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(parents=True)
    try:
        yield draft
        shutil.rmtree(folder, ignore_errors=True)
        draft.rename(folder)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
