"""Pages about the resource itself. Only the list of releases and the citation need one."""

from importlib import metadata

from django.core.paginator import Paginator
from django.http import HttpRequest
from django.template.response import TemplateResponse

from locdb.catalogue.models import Release
from locdb.pages.model_cards import shipped_models
from locdb.pages.reading import with_release
from locdb.pages.wording import BASES, EVIDENCE_CODES
from predictors.location_terms import is_experimental


def methods(request: HttpRequest) -> TemplateResponse:
    context = {
        "models": shipped_models(),
        "bases": BASES.values(),
        "codes": [(code, meaning, is_experimental(code)) for code, meaning in EVIDENCE_CODES.items()],
    }
    return TemplateResponse(request, "pages/methods.html", context)


def api(request: HttpRequest) -> TemplateResponse:
    return TemplateResponse(request, "pages/api.html", {"root": request.build_absolute_uri("/api/v1/")})


@with_release
def releases(request: HttpRequest, release: Release) -> TemplateResponse:
    listed = Release.objects.select_related("pointer").order_by("-created")
    page = Paginator(listed, 50).get_page(request.GET.get("page"))
    return TemplateResponse(request, "pages/releases.html", {"releases": page})


@with_release
def cite(request: HttpRequest, release: Release) -> TemplateResponse:
    context = {
        "version": metadata.version("locdb"),
        "address": request.build_absolute_uri(f"/?release={release.name}"),
        "methods": release.builds.order_by("method").values_list("method", flat=True).distinct(),
    }
    return TemplateResponse(request, "pages/cite.html", context)
