"""Browsing by compartment and by organism."""

from collections.abc import Mapping
from typing import Any

from django.http import HttpRequest
from django.template.response import TemplateResponse

from locdb.catalogue.models import BuildCount, Release, Taxon
from locdb.pages.drawing import counted_parts, template_of
from locdb.pages.reading import not_found, page_url, with_release
from locdb.pages.tallies import Tally, chart, tally
from locdb.pages.taxon_tree import ROOTS, branches
from predictors.compartments import COMPARTMENTS, Group


def cell_map(
    request: HttpRequest, group: str, tallies: Mapping[str, Tally], **scope: object
) -> dict[str, Any]:
    """The context for a drawing whose compartments link to their proteins, within `scope`."""
    if not group or not Group(group).compartments:
        return {}
    counts = {slug: each.predicted for slug, each in tallies.items() if each.predicted}
    parts = counted_parts(Group(group), counts, lambda slug: page_url(request, "compartment", slug, **scope))
    return {"drawing": template_of(Group(group)), "parts": parts}


def common_group(release: Release) -> str:
    """The kind of cell to draw for a whole release."""
    groups = {Group(each) for each in release.builds.values_list("group", flat=True).distinct() if each}
    if len(groups) == 1:
        return groups.pop()
    return Group.EUKARYOTE if any(each.is_eukaryote for each in groups) else Group.BACTERIUM


@with_release
def compartments(request: HttpRequest, release: Release) -> TemplateResponse:
    tallies = tally(release.counts.all())
    context = chart(tallies, COMPARTMENTS) | cell_map(request, common_group(release), tallies)
    return TemplateResponse(request, "pages/compartments.html", context)


@with_release
def organisms(request: HttpRequest, release: Release, taxon_id: int | None = None) -> TemplateResponse:
    counts = BuildCount.objects.filter(build_id__in=release.build_ids())
    if taxon_id is None:
        return TemplateResponse(request, "pages/organisms.html", {"tree": branches(counts, None)})
    if not (taxon := Taxon.objects.filter(pk=taxon_id).first()):
        return not_found(request, f"This release has no protein of the taxon {taxon_id}.")
    descendants = Taxon.objects.filter(lineage__contains=[taxon.pk]).values("pk")
    counts = counts.filter(taxon_id__in=descendants)
    ancestors = Taxon.objects.in_bulk(taxon.lineage[:-1])
    context = chart(tally(counts)) | {
        "taxon": taxon,
        "ancestors": [ancestors[each] for each in taxon.lineage[:-1] if each not in ROOTS],
        "tree": branches(counts, taxon),
        "builds": release.builds.filter(taxon__in=descendants).order_by("-protein_count", "proteome")[:10],
    }
    return TemplateResponse(request, "pages/organism.html", context)
