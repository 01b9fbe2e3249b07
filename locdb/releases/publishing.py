"""Making a release from builds, moving the pointer, and dropping what no release lists.

Whoever calls these holds `one_writer`.
"""

import logging
import re
from collections.abc import Collection
from contextlib import AbstractContextManager

from django.conf import settings
from django.db import transaction
from django.db.models import F, Sum
from django.utils import timezone

from loaders.errors import LocdbError
from locdb.catalogue.command import database_lock
from locdb.catalogue.loading import delete_build, verify_rows
from locdb.catalogue.models import Build, BuildCount, Pointer, Release, ReleaseCount
from locdb.catalogue.rows import COUNT_COLUMNS
from locdb.releases.downloads import (
    has_files,
    remove_stray_folders,
    restore_build_files,
    write_build_files,
    write_release_files,
)
from locdb.search.indexing import drop_build, index_build, status

logger = logging.getLogger(__name__)


def one_writer() -> AbstractContextManager[None]:
    return database_lock(
        "releases", lambda: logger.info("Waiting for another build or release command to end")
    )


def check_name(name: str, of: str) -> str:
    """Names of releases and proteomes stand in addresses and file names."""
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9._-]{0,63}", name):
        raise LocdbError(
            f"{name!r} cannot name a {of}: use up to 64 letters, digits, dots, hyphens and underscores"
        )
    return name


def release_named(name: str) -> Release:
    if release := Release.objects.filter(name=name).first():
        return release
    raise LocdbError(f"there is no release {name!r}; `locdb releases list` shows those that there are")


def next_name(stem: str | None = None) -> str:
    """Today's date, numbered from the day's second release on."""
    stem = stem or timezone.now().date().isoformat()
    taken = set(Release.objects.filter(name__startswith=stem).values_list("name", flat=True))
    if not taken:
        return stem
    # Past the highest number, so that the name of a dropped release does not come back with other content.
    numbers = [int(number) for name in taken if (number := name.removeprefix(f"{stem}.")).isdecimal()]
    return f"{stem}.{max(numbers, default=1) + 1}"


@transaction.atomic
def create_release(name: str, builds: Collection[Build], is_demo: bool = False) -> Release:
    release = Release.objects.create(
        name=name,
        protein_count=sum(build.protein_count for build in builds),
        proteome_count=len(builds),
        is_demo=is_demo,
    )
    release.builds.add(*builds)
    sums = BuildCount.objects.filter(build_id__in=release.build_ids()).values(*COUNT_COLUMNS)
    ReleaseCount.objects.bulk_create(
        ReleaseCount(release=release, proteins=row.pop("total"), **row)
        for row in sums.annotate(total=Sum("proteins"))
    )
    restore_build_files(release)
    write_release_files(release)
    return release


@transaction.atomic
def publish(release: Release) -> None:
    current = Release.objects.published()
    if release != current:
        release.previous, release.published_at = current, timezone.now()
        release.save(update_fields=["previous", "published_at"])
        _point_at(release)


def roll_back() -> Release:
    current = Release.objects.published()
    if current is None or current.previous is None:
        raise LocdbError("there is no earlier release to go back to")
    make_whole(current.previous)
    _point_at(current.previous)
    return current.previous


def _point_at(release: Release) -> None:
    Pointer.objects.update_or_create(defaults={"release": release})


def finish_build(build: Build) -> Build:
    """Verify a loaded build, and make the files and the index documents that it lacks."""
    verify_rows(build)
    if not has_files(build):
        write_build_files(build)
    index_build(build)
    return build


def make_whole(release: Release) -> None:
    """Ready an older release for serving. The site answers without the index, so that may stay incomplete."""
    restore_files(release)
    try:
        complete_index(release)
    except LocdbError as error:
        logger.warning("PostgreSQL will answer searches until `locdb reindex` has run: %s", error)


def complete_index(release: Release) -> None:
    """Builds that were loaded before there was an index, or before it was lost, are added to it."""
    if settings.ELASTICSEARCH_URL:
        try:
            status(release)
        except LocdbError:
            for build in release.builds.all():
                index_build(build)


def restore_files(release: Release) -> None:
    if restore_build_files(release) or not has_files(release):
        write_release_files(release)


def drop(releases: Collection[Release]) -> int:
    """Delete the releases, then the builds that none lists. Gives the number of those."""
    if (published := Release.objects.published()) in releases:
        raise LocdbError(f"{published} is published. Publish another release before you drop it.")
    for release in releases:
        release.refresh_from_db()
        with transaction.atomic():
            Release.objects.filter(previous=release).update(previous=release.previous)
            Release.objects.filter(previous=F("pk")).update(previous=None)
            release.delete()
    unlisted = list(Build.objects.filter(releases=None))
    for build in unlisted:
        try:
            drop_build(build)
        except LocdbError as error:
            raise LocdbError(
                f"{error}\nRun `locdb releases drop` once it is back, to delete the builds."
            ) from error
        delete_build(build)
    remove_stray_folders()
    return len(unlisted)
