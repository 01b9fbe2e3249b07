"""Refusing a request that is too large or comes too often, before any of it is read."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.conf import settings
from django.core.exceptions import RequestDataTooBig
from django.core.files.uploadhandler import FileUploadHandler
from django.http import HttpRequest, HttpResponseBase
from django.template.response import TemplateResponse
from django.views.decorators.csrf import csrf_exempt, csrf_protect

from loaders.errors import LocdbError
from locdb.api.errors import Problem, Refusal
from locdb.api.throttling import client_address, is_local, seconds_to_wait

View = Callable[..., HttpResponseBase]


def admit(request: HttpRequest) -> None:
    size, most = request.META.get("CONTENT_LENGTH") or "0", settings.DATA_UPLOAD_MAX_MEMORY_SIZE
    if size.isdecimal() and int(size) > most:
        raise Refusal(Problem(413, "too_large", f"This is larger than {most / 1e6:g} MB. Send it in parts."))
    limit = settings.LOCAL_SUBMISSION_RATE if is_local(request) else settings.SUBMISSION_RATE
    if limit and (wait := seconds_to_wait(f"submissions {client_address(request)}", limit)):
        message = f"You have sent over {limit} requests in a minute. Try again in {wait} seconds."
        raise Refusal(Problem(429, "throttled", message), wait)


class UploadLimit(FileUploadHandler):
    """Django limits no file. Without this, a POST to any other page could fill the disk."""

    def handle_raw_input(
        self, input_data: Any, META: Any, content_length: int, boundary: str, encoding: str | None = None
    ) -> None:
        if content_length > settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
            raise RequestDataTooBig("The upload is too large.")

    def receive_data_chunk(self, raw_data: bytes, start: int) -> bytes:
        return raw_data

    def file_complete(self, file_size: int) -> None:
        return None


def limited(view: View) -> View:
    """For pages. The CSRF check is put off until the size is known, since it reads the whole upload."""
    protected = csrf_protect(view)

    @csrf_exempt
    @wraps(view)
    def checked(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        try:
            admit(request)
            return protected(request, **arguments)
        except (Refusal, LocdbError) as error:
            return refused(request, "lists/refused.html", error)

    return checked


def refused(request: HttpRequest, template: str, error: Exception, **context: Any) -> TemplateResponse:
    """A page that tells the cause, with the status that the API would give."""
    context["refusal"] = getattr(error, "message", str(error))
    if not isinstance(error, Refusal):
        return TemplateResponse(request, template, context, status=400)
    headers = {"Retry-After": str(error.wait)} if error.wait else {}
    return TemplateResponse(request, template, context, status=error.problem.status, headers=headers)
