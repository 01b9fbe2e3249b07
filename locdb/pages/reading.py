"""Which release a page reads. With `?release=NAME` every link stays in that release, so it can be cited."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import Http404, HttpRequest, HttpResponseBase
from django.template.response import TemplateResponse
from django.urls import reverse

from locdb.api.errors import Refusal
from locdb.api.reading import requested_release
from locdb.catalogue.models import Protein
from locdb.search.errors import QueryError
from locdb.search.holdings import published_release

View = Callable[..., HttpResponseBase]


def with_release(view: View) -> View:
    """Gives the view the release after the request, and its template `release` and `pinned`."""

    @wraps(view)
    def reader(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        if "\0" in "".join([request.path, *(value for _, values in request.GET.lists() for value in values)]):
            return not_found(request, "No name holds a null character.")
        try:
            release = requested_release(request)
        except QueryError as error:
            return not_found(request, error.message)
        except Http404 as error:
            return not_found(request, str(error))
        except Refusal:
            if published_release():
                return not_found(request, "This list was of a release that has been removed. Search again.")
            return TemplateResponse(
                request, "pages/no_release.html", status=200 if request.path == "/" else 503
            )
        response = view(request, release, **arguments)
        if isinstance(response, TemplateResponse):
            pinned = bool(request.GET.get("release")) or (
                "cursor" in request.GET and release != published_release()
            )
            response.context_data = {"release": release, "pinned": pinned, **(response.context_data or {})}
        return response

    return reader


def not_found(request: HttpRequest, cause: str, **context: object) -> TemplateResponse:
    return TemplateResponse(request, "404.html", {"cause": cause, **context}, status=404)


def page_url(request: HttpRequest, name: str, *arguments: str | int, **query: Any) -> str:
    """The address of a page. `name` is in the namespace `pages` unless it has its own."""
    query = {"release": request.GET.get("release"), **query}
    given = {key: value for key, value in query.items() if value}
    return reverse(name if ":" in name else f"pages:{name}", args=arguments, query=given)


def protein_url(request: HttpRequest, protein: Protein) -> str:
    """Ids from outside UniProt, such as g1.t1, recur in unrelated proteomes, so those name theirs."""
    return page_url(
        request, "protein", protein.accession, proteome=not protein.entry_name and protein.proteome
    )
