from typing import Any

from django.core.paginator import Page, Paginator
from django.db.models import Q, Sum
from django.http import HttpRequest
from django.template.response import TemplateResponse

from locdb.catalogue.models import Build, BuildCount, Release
from locdb.pages.reading import not_found, with_release
from locdb.pages.tallies import chart, tally
from locdb.pages.views.browse import cell_map
from predictors.compartments import COMPARTMENTS

MOST_COMPARED = 8


def page_of_builds(request: HttpRequest, release: Release) -> Page[Build]:
    """The proteomes that `name` and `page` ask for, largest first."""
    builds = release.builds.order_by("-protein_count", "proteome")
    if name := request.GET.get("name", "").strip():
        builds = builds.filter(Q(organism__icontains=name) | Q(proteome__icontains=name))
    return Paginator(builds, 50).get_page(request.GET.get("page"))


@with_release
def proteomes(request: HttpRequest, release: Release) -> TemplateResponse:
    return TemplateResponse(request, "pages/proteomes.html", {"builds": page_of_builds(request, release)})


@with_release
def proteome(request: HttpRequest, release: Release, proteome_id: str) -> TemplateResponse:
    if not (build := release.builds.filter(proteome=proteome_id).first()):
        return not_found(request, f"This release has no proteome “{proteome_id}”.")
    tallies = tally(build.counts.all())
    context = chart(tallies) | cell_map(request, build.group, tallies, proteome=build.proteome)
    context |= {"build": build, "unpredicted": build.protein_count - context["overall"].predicted}
    return TemplateResponse(request, "pages/proteome.html", context)


@with_release
def compare(request: HttpRequest, release: Release) -> TemplateResponse:
    chosen = list(dict.fromkeys(each.strip() for each in request.GET.getlist("proteome") if each.strip()))
    largest = list(release.builds.order_by("-protein_count", "proteome")[:20])
    known = {build.proteome: build for build in release.builds.filter(proteome__in=chosen[:MOST_COMPARED])}
    builds = [known[each] for each in chosen if each in known] if chosen else largest[:4]
    rows = _shares(builds)
    context = {
        "builds": builds,
        "choices": list(dict.fromkeys(builds + largest)),
        "rows": rows,
        "longest": max((cell["percent"] for row in rows for cell in row["cells"]), default=0),
        "missing": [each for each in chosen[:MOST_COMPARED] if each not in known],
        "limit": MOST_COMPARED if len(chosen) > MOST_COMPARED else None,
        "mixed_methods": len({build.method for build in builds}) > 1,
    }
    return TemplateResponse(request, "pages/compare.html", context)


def _shares(builds: list[Build]) -> list[dict[str, Any]]:
    """A row for each compartment that any of the builds has proteins in."""
    predicted = BuildCount.objects.filter(build__in=builds, reliability_index__gt=0)
    sums = predicted.values_list("build_id", "compartment").annotate(Sum("proteins"))
    counts = {(build, slug): count for build, slug, count in sums}

    def cell(build: Build, slug: str) -> dict[str, Any]:
        count = counts.get((build.pk, slug), 0)
        return {"build": build, "count": count, "percent": count and 100 * count / build.protein_count}

    found = {slug for _, slug in counts}
    return [
        {"compartment": compartment, "cells": [cell(build, slug) for build in builds]}
        for slug, compartment in COMPARTMENTS.items()
        if slug in found
    ]
