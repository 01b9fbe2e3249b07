from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin
from psycopg.errors import QueryCanceled


class DatabaseFailures(MiddlewareMixin):
    """Tells the reader of a page whether to narrow the search or to wait."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, OperationalError | InterfaceError):
            return None
        context = {"too_slow": isinstance(error.__cause__, QueryCanceled)}
        return render(request, "pages/unavailable.html", context, status=503)
