"""The schema's route, and the answer at addresses that are no route."""

from functools import cache
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse, HttpResponsePermanentRedirect
from django.views.decorators.csrf import csrf_exempt
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.views import APIView

from locdb.api.errors import handle
from locdb.api.rendering import json_response


@extend_schema(exclude=True)
class Schema(APIView):
    def get(self, request: Request) -> HttpResponse:
        return json_response(_schema())


@cache
def _schema() -> dict[str, Any]:
    from drf_spectacular.generators import SchemaGenerator

    return SchemaGenerator().get_schema(public=True)


@csrf_exempt
def elsewhere(request: HttpRequest) -> HttpResponse:
    if request.path.endswith("/"):
        path, mark, query = request.get_full_path().partition("?")
        return HttpResponsePermanentRedirect(path.rstrip("/") + mark + query, preserve_request=True)
    return handle(Http404("There is no such route. /api/v1/docs lists them."), {})
