"""What every response of the site goes through."""

import logging
import time
from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.db.backends.base.base import BaseDatabaseWrapper
from django.http import HttpRequest, HttpResponseBase

Handler = Callable[[HttpRequest], HttpResponseBase]

logger = logging.getLogger("locdb.requests")


def content_security_policy(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        response.setdefault("Content-Security-Policy", settings.CONTENT_SECURITY_POLICY)
        return response

    return middleware


def request_log(get_response: Handler) -> Handler:
    """It names the route, not the address: a job's address is its password, and queries are private."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        start, response = time.perf_counter(), get_response(request)
        fields = {
            "method": request.method,
            "route": request.resolver_match.route if request.resolver_match else None,
            "status": response.status_code,
            "milliseconds": round(1000 * (time.perf_counter() - start), 1),
        }
        logger.info("request", extra={"fields": fields})
        return response

    return middleware if settings.LOG_FORMAT == "json" else get_response


def limit_statements(connection: BaseDatabaseWrapper, **_: Any) -> None:
    """Have PostgreSQL itself end a visitor's slow query."""
    with connection.cursor() as cursor:
        cursor.execute(f"SET statement_timeout = {int(settings.STATEMENT_TIMEOUT * 1000)}; SET jit = off")
