from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse

from locdb.catalogue.models import Release
from locdb.pages.query_form import QueryForm
from locdb.pages.reading import page_url, with_release
from locdb.search.fields import FIELDS


@with_release
def advanced(request: HttpRequest, release: Release) -> HttpResponse:
    form = QueryForm(request.GET, label_suffix="")
    query = form.query() if form.is_valid() else ""
    if "run" in request.GET and form.is_valid():
        return redirect(page_url(request, "search", q=query))
    return TemplateResponse(request, "pages/advanced.html", {"form": form, "query": query, "fields": FIELDS})
