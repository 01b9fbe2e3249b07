"""The one error format: {"error": {"status", "code", "message", ...}}."""

import logging
from typing import Any

from django.core.exceptions import RequestDataTooBig, SuspiciousOperation
from django.db import InterfaceError, OperationalError
from django.http import Http404, HttpResponse
from msgspec import Struct
from psycopg.errors import QueryCanceled
from rest_framework.exceptions import APIException

from loaders.errors import LocdbError
from locdb.api.rendering import json_response
from locdb.search.errors import QueryError

logger = logging.getLogger(__name__)


class Problem(Struct, omit_defaults=True):
    """`position` counts characters of `q` from 0. `matches` are the entries that an id could mean."""

    status: int
    code: str
    message: str
    parameter: str | None = None
    position: int | None = None
    matches: list[str] = []


class Error(Struct):
    error: Problem


class Refusal(Exception):
    """Raised by a route, with the seconds after which the client may try again."""

    def __init__(self, problem: Problem, retry_after: int | None = None) -> None:
        super().__init__(problem.message)
        self.problem, self.wait = problem, retry_after


def handle(error: Exception, context: dict[str, Any]) -> HttpResponse:
    problem = _problem(error)
    response = json_response(Error(problem), problem.status)
    if wait := getattr(error, "wait", None) or (5 if problem.status == 503 else None):
        response["Retry-After"] = str(wait)
    return response


def _problem(error: Exception) -> Problem:
    match error:
        case Refusal():
            return error.problem
        case QueryError():
            return Problem(400, "invalid", error.message, error.parameter, error.position)
        case RequestDataTooBig():
            return Problem(413, "too_large", "The request is too large.")
        case LocdbError() | SuspiciousOperation():
            return Problem(400, "invalid", str(error))
        case Http404():
            return Problem(404, "not_found", str(error) or "Not found.")
        case APIException(detail=dict(details)) if details:
            parameter, cause = next(iter(details.items()))
            return Problem(error.status_code, error.default_code, _first(cause), str(parameter))
        case APIException():
            return Problem(error.status_code, error.default_code, _first(error.detail))
        case OperationalError(__cause__=QueryCanceled()):
            return Problem(503, "timeout", "The query took too long. Narrow it, or use the downloads.")
        case OperationalError() | InterfaceError():
            logger.error("PostgreSQL failed: %s", error)
            return Problem(503, "unavailable", "The database does not answer.")
    logger.error("A request failed", exc_info=error)
    return Problem(500, "server_error", "The server failed, and has logged why.")


def _first(detail: Any) -> str:
    """The first message in DRF's nest of them."""
    while isinstance(detail, dict | list) and detail:
        detail = next(iter(detail.values() if isinstance(detail, dict) else detail))
    return str(detail)
