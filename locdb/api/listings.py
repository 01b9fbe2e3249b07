"""The routes that list compartments, proteomes and releases."""

from dataclasses import asdict, replace
from typing import Any

from django.http import HttpRequest, HttpResponseBase
from django.urls import reverse
from django.utils.cache import get_conditional_response, set_response_etag
from rest_framework.request import Request

from locdb.api import parameters as p
from locdb.api import shapes
from locdb.api.reading import ReleaseView, requested_format, table_response
from locdb.api.schema import documented
from locdb.catalogue.models import Release
from locdb.search import backends, holdings
from locdb.search.query import Search
from predictors.compartments import COMPARTMENTS

_FORMAT = p.format_of(ReleaseView.formats)
_CHANNELS = ("predicted", "curated", "experimental")


@documented("listCompartments", shapes.Compartments)
class CompartmentList(ReleaseView):
    """The vocabulary of compartments, with the number of proteins in each."""

    parameters = (p.TAXON, p.PROTEOME, _FORMAT, p.RELEASE)

    def respond(self, request: HttpRequest, release: Release, format: str, **path: str) -> HttpResponseBase:
        search = Search.from_params(request.GET)
        searches = [
            replace(search, compartment=(slug,), evidence=e) for slug in COMPARTMENTS for e in _CHANNELS
        ]
        counts = iter(backends.counts(release, tuple(each.condition for each in searches)))
        rows: list[Any] = [
            asdict(each) | {e: next(counts) for e in _CHANNELS} for each in COMPARTMENTS.values()
        ]
        return table_response(format, rows, shapes.Compartment.__struct_fields__, release=release.name)


@documented("listProteomes", shapes.Proteomes)
class ProteomeList(ReleaseView):
    """The proteomes of a release."""

    parameters = (p.TAXON, _FORMAT, p.RELEASE)

    def respond(self, request: HttpRequest, release: Release, format: str, **path: str) -> HttpResponseBase:
        chosen = set(holdings.builds_in_reach(release, Search.from_params(request.GET).condition))
        columns = shapes.Proteome.__struct_fields__
        builds = release.builds.order_by("proteome").values_list(*columns[:-1], "protein_count", "pk")
        rows: list[Any] = [dict(zip(columns, build, strict=False)) for build in builds if build[-1] in chosen]
        return table_response(format, rows, columns, release=release.name)


@documented("listReleases", shapes.Releases)
class ReleaseList(ReleaseView):
    """The releases that `release=` can name, newest first."""

    parameters = (_FORMAT,)

    def get(self, request: Request, **path: str) -> HttpResponseBase:
        """This list can change while the published release stays, so its ETag comes from its content."""
        self.refuse_unknown(request._request)
        rows: list[Any] = [
            {
                "name": release.name,
                "published": hasattr(release, "pointer"),
                "created": release.created.isoformat(timespec="seconds"),
                "proteomes": release.proteome_count,
                "proteins": release.protein_count,
                "manifest": request.build_absolute_uri(
                    reverse("pages:file", args=[release.name, "manifest.json"])
                ),
            }
            for release in Release.objects.select_related("pointer").order_by("-created")
        ]
        response = table_response(
            requested_format(request, self.formats), rows, shapes.Release.__struct_fields__
        )
        response["Cache-Control"], response["Vary"] = "no-cache", "Accept"
        set_response_etag(response)
        return get_conditional_response(request._request, response["ETag"], response=response) or response
