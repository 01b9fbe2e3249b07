"""What `build` does: the published release, with some proteomes replaced, added or removed."""

import logging
from collections import Counter
from collections.abc import Mapping
from typing import Any

from django.db import transaction

from loaders.errors import LocdbError
from locdb.catalogue.loading import settle
from locdb.catalogue.models import Build, Release
from locdb.predicting import predictor_from
from locdb.releases import publishing
from locdb.releases.building import Builder
from locdb.releases.curation import Curation
from locdb.releases.proteomes import Proteome
from locdb.releases.sources import gather

logger = logging.getLogger(__name__)


def update(options: Mapping[str, Any]) -> Release:
    """The release that holds the result. It is an existing one if that holds the same builds."""
    current = Release.objects.published()
    builds = {build.proteome: build for build in current.builds.all()} if current else {}
    for proteome_id in options["remove"]:
        _remove(proteome_id, builds)
    named = Release.objects.filter(name=options["release"]).first()
    if options["proteomes"]:
        _add(options, builds, named)
    if not builds:
        raise LocdbError("that would leave the release with no proteome")

    release = named or (None if options["release"] else current)
    with transaction.atomic():
        if release and set(release.build_ids()) == {build.pk for build in builds.values()}:
            publishing.restore_files(release)
        elif named:
            raise _name_taken(named)
        else:
            name = options["release"] or publishing.next_name("demo" if options["demo"] else None)
            release = publishing.create_release(name, builds.values(), options["demo"])
        publishing.complete_index(release)
        if not options["no_publish"]:
            publishing.publish(release)
    return release


def _add(options: Mapping[str, Any], builds: dict[str, Build], named: Release | None) -> None:
    proteomes = gather(options["proteomes"], options["taxon"])
    predictor = predictor_from(options)
    ontology = None if predictor.reference is None else predictor.reference.ontology
    curation = Curation(options["gaf"], options["locations"], ontology)
    for proteome in proteomes:
        proteome.id = options["proteome_id"] or proteome.id
        proteome.scan(curation)
    _check_ids(proteomes, options["remove"])
    for line in curation.summary():
        logger.info(line)
    builder = Builder(predictor, curation, options)
    if named and not all(map(builder.existing, proteomes)):
        raise _name_taken(named)  # now, not after hours of predicting
    for build in builder.build(proteomes):
        if (old := builds.get(build.proteome)) and (lost := _roles(old) - _roles(build)):
            logger.warning(
                "%s had annotation from --%s, and now has none", build.proteome, " and --".join(lost)
            )
        builds[build.proteome] = build
    settle()
    if older := [
        each.proteome for each in builds.values() if each.predictor["fingerprint"] != predictor.fingerprint
    ]:
        logger.info("Carried over as predicted by another method or reference: %s", _some(older))


def _remove(proteome_id: str, builds: dict[str, Build]) -> None:
    if not (builds.pop(proteome_id, None) or builds.pop(proteome_id.upper(), None)):
        if not Build.objects.filter(proteome__iexact=proteome_id).exists():
            raise LocdbError(f"there is no proteome {proteome_id} to remove; there are {_some(list(builds))}")
        logger.info("%s was removed already", proteome_id)


def _check_ids(proteomes: list[Proteome], removed: list[str]) -> None:
    for proteome_id, count in Counter(proteome.id for proteome in proteomes).items():
        if count > 1:
            files = " and ".join(str(each.path) for each in proteomes if each.id == proteome_id)
            raise LocdbError(
                f"{files} would both be the proteome {proteome_id}. Build each with a --proteome-id."
            )
        if proteome_id in removed:
            raise LocdbError(f"{proteome_id} is both given and removed")


def _roles(build: Build) -> set[str]:
    return {source["role"] for source in build.sources}


def _some(names: list[str]) -> str:
    return ", ".join(sorted(names)[:10] or ["none"]) + (
        f" and {len(names) - 10:,} more" if len(names) > 10 else ""
    )


def _name_taken(release: Release) -> LocdbError:
    return LocdbError(
        f"the release {release} exists with other content, and never changes. Choose another name."
    )
