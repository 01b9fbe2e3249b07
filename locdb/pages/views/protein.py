from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse

from locdb.catalogue.models import Release
from locdb.pages.reading import not_found, page_url, with_release
from locdb.search.results import proteins
from locdb.search.suggest import exact_ids

MOST_CHOICES = 200


@with_release
def protein(request: HttpRequest, release: Release, accession: str) -> HttpResponse:
    exact = release.proteins().filter(accession=accession).select_related("detail")
    if proteome := request.GET.get("proteome"):
        exact = exact.filter(proteome=proteome)
    if len(found := exact[:2]) == 1:
        return TemplateResponse(
            request, "pages/protein.html", {"protein": found[0], "detail": found[0].detail}
        )
    response = go_to_entry(request, release, accession)
    return response or not_found(request, f"This release has no protein “{accession}”.", sought=accession)


def go_to_entry(request: HttpRequest, release: Release, sought: str) -> HttpResponse | None:
    """The way to the entry of an accession or entry name, or a choice if there are several.

    The redirect is not permanent, since a later release may split the entry.
    """
    ids, kind = exact_ids(release, sought)
    proteome = request.GET.get("proteome") or None
    matches = [each for each in proteins(ids[:MOST_CHOICES]) if proteome in (None, each.proteome)]
    if len(matches) > 1:
        return TemplateResponse(request, "pages/choose.html", {"sought": sought, "matches": matches})
    if not matches:
        return None
    query = {"proteome": proteome, "for": sought if kind in ("secondary", "canonical") else None}
    return redirect(page_url(request, "protein", matches[0].accession, **query))
