from dataclasses import replace

from django.http import HttpRequest, HttpResponse, QueryDict
from django.template.response import TemplateResponse

from locdb.catalogue.models import Release, Taxon
from locdb.pages.listing import Listing, page_size
from locdb.pages.reading import not_found, with_release
from locdb.pages.views.protein import go_to_entry
from locdb.search.query import QueryError, Search
from locdb.search.results import facets, find
from locdb.search.suggest import suggest
from predictors.compartments import COMPARTMENTS


@with_release
def results(request: HttpRequest, release: Release) -> HttpResponse:
    text = request.GET.get("q", "").strip()
    if set(request.GET) <= {"q", "release"} and (response := go_to_entry(request, release, text)):
        return response
    return _listing(request, release, request.GET)


@with_release
def compartment(request: HttpRequest, release: Release, slug: str) -> HttpResponse:
    if slug not in COMPARTMENTS:
        return not_found(request, f"There is no compartment “{slug}”.")
    params = request.GET.copy()
    params["compartment"] = slug
    return _listing(request, release, params)


@with_release
def suggestions(request: HttpRequest, release: Release) -> TemplateResponse:
    text = request.GET.get("q", "").strip()
    context = {
        "compartments": [
            c for c in COMPARTMENTS.values() if len(text) > 2 and text.lower() in c.name.lower()
        ][:3],
        "proteins": suggest(release, text) if text else [],
    }
    return TemplateResponse(request, "pages/partials/suggestions.html", context)


def _listing(request: HttpRequest, release: Release, params: QueryDict) -> TemplateResponse:
    try:
        search = Search.from_params(params)
        page = find(release, search, size=int(page_size(request)), cursor=params.get("cursor") or None)
        listing = Listing(request, release, replace(search, q=page.corrected or search.q))
        counted = facets(release, listing.search)
    except QueryError as error:
        return _refusal(request, error)
    context = {
        "search": search,
        "page": page,
        "listing": listing,
        "compartment": COMPARTMENTS[search.compartment[0]] if len(search.compartment) == 1 else None,
        "facets": listing.facets(counted),
        "filters": listing.filters(dict(Taxon.objects.filter(pk__in=search.taxon).values_list("pk", "name"))),
        "previous": page.previous_cursor and listing.url(cursor=page.previous_cursor),
        "next": page.next_cursor and listing.url(cursor=page.next_cursor),
    }
    return TemplateResponse(request, "pages/results.html", context)


def _refusal(request: HttpRequest, error: QueryError) -> TemplateResponse:
    text = request.GET.get("q", "").strip()
    context: dict[str, object] = {"error": error, "search": {"q": text}}
    if error.position is not None:
        fault, space, rest = text[error.position :].partition(" ")
        context["marked"] = (text[: error.position], fault or "…", space + rest)
    return TemplateResponse(request, "pages/bad_query.html", context, status=400)
