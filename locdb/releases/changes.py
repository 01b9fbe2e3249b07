"""Whose predicted location differs between two releases."""

from collections.abc import Iterator
from typing import Any

from locdb.catalogue.models import Build, Identifier, Protein, Release

COLUMNS = ("proteome", "accession", "gene", "change", "old_locations", "new_locations", "merged_into")


def changes(old: Release, new: Release) -> Iterator[dict[str, Any]]:
    """Rows whose `change` is moved, added, removed or merged. Builds that the two share are not read."""
    before, after = (
        {build.proteome: build for build in one.builds.exclude(pk__in=other.build_ids())}
        for one, other in ((old, new), (new, old))
    )
    for proteome in sorted(before | after):
        was, now = _locations(before.get(proteome)), _locations(after.get(proteome))
        successors = _successors(after.get(proteome), was.keys() - now.keys())
        for accession in sorted(was | now):
            (old_gene, old_places), (gene, places) = (side.get(accession, ("", [])) for side in (was, now))
            if accession not in was:
                change = "added"
            elif accession not in now:
                change = "merged" if accession in successors else "removed"
            elif old_places[:1] != places[:1] or set(old_places) != set(places):
                change = "moved"
            else:
                continue
            values = (
                proteome,
                accession,
                gene or old_gene,
                change,
                old_places,
                places,
                successors.get(accession),
            )
            yield dict(zip(COLUMNS, values, strict=True))


def _locations(build: Build | None) -> dict[str, tuple[str, list[str]]]:
    if build is None:
        return {}
    rows = Protein.objects.filter(pk__range=build.id_range)
    columns = rows.values_list("accession", "gene", "locations", "subnuclear_locations")
    return {accession: (gene, places + subnuclear) for accession, gene, places, subnuclear in columns}


def _successors(build: Build | None, gone: set[str]) -> dict[str, list[str]]:
    """The entries that now have these as secondary accessions."""
    successors: dict[str, list[str]] = {}
    if build:
        rows = Identifier.objects.filter(key__in=gone, kind="secondary", protein__id__range=build.id_range)
        for key, accession in rows.order_by("protein").values_list("key", "protein__accession"):
            successors.setdefault(key, []).append(accession)
    return successors
