import mimetypes

from django.http import HttpRequest, HttpResponseBase
from django.template.response import TemplateResponse
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_safe
from whitenoise.middleware import WhiteNoiseMiddleware
from whitenoise.responders import StaticFile

from locdb.catalogue.models import Build, Release
from locdb.pages.reading import not_found, with_release
from locdb.pages.views.proteomes import page_of_builds


@with_release
def downloads(request: HttpRequest, release: Release) -> TemplateResponse:
    return TemplateResponse(request, "pages/downloads.html", {"builds": page_of_builds(request, release)})


@require_safe
def file(request: HttpRequest, release_name: str, name: str, proteome_id: str = "") -> HttpResponseBase:
    """A file that a release lists. WhiteNoise answers Range and conditional requests."""
    owner: Build | Release | None = None
    if "\0" not in request.path:
        owner = Release.objects.filter(name=release_name).first()
    if isinstance(owner, Release) and proteome_id:
        owner = owner.builds.filter(proteome=proteome_id).first()
    listed = next((each for each in owner.files if each["name"] == name), None) if owner else None
    if not owner or not listed or not (owner.folder / name).is_file():
        return not_found(request, "There is no such file. Its release may have been removed.")
    etag = f'"{listed["sha256"]}"'
    if request.headers.get("If-Range", etag) != etag:
        request.META.pop("HTTP_RANGE", None)  # the part that the client holds is of another file
    headers = {
        "Content-Type": "application/gzip" if name.endswith(".gz") else mimetypes.guess_type(name)[0],
        "Content-Disposition": content_disposition_header(listed["format"] != "manifest", name),
        "Accept-Ranges": "bytes",
        "Access-Control-Allow-Origin": "*",
        "ETag": etag,
    }
    served = StaticFile(
        owner.folder / name, [(k, v or "application/octet-stream") for k, v in headers.items()]
    )
    response: HttpResponseBase = WhiteNoiseMiddleware.serve(served, request)
    return response
