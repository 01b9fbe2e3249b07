"""Routes for supervisors and load balancers."""

from django.db import Error
from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache

from locdb.catalogue.models import Release


@never_cache
def alive(request: HttpRequest) -> JsonResponse:
    return JsonResponse({"status": "ok"})


@never_cache
def ready(request: HttpRequest) -> JsonResponse:
    """The search server is left out, since the site answers without it."""
    try:
        release = Release.objects.published()
    except Error:
        return JsonResponse({"status": "the database does not answer"}, status=503)
    if release is None:
        return JsonResponse({"status": "no release is published"}, status=503)
    return JsonResponse({"status": "ok", "release": release.name})
