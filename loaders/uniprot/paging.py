"""A search of UniProt's REST API, page by page, into one flat file."""

import gzip
import re
from pathlib import Path

import httpx
import msgspec

from loaders.downloads import Download, Progress, Slot
from loaders.errors import InputError
from loaders.http import BadReply, DownloadError, get
from loaders.uniprot.flatfile import parse_flatfile

RELEASE_HEADER = "X-UniProt-Release"
_NEXT = re.compile(r'<[^>?]*\?([^>]*)>\s*;\s*rel="?next')  # the URL can hold commas, so no splitting at them


class _Position(msgspec.Struct):
    release: str
    query: str  # of the next page; empty after the last
    entries: int = 0
    total: int = 0
    size: int = 0


def fetch_pages(
    url: str, path: Path, release: str, progress: Progress | None = None, first_wait: float = 1.0
) -> Download:
    """Every page of a search in `release`, unless it is here already. A stopped run goes on from its page."""
    slot = Slot(path, url)
    endpoint, _, query = url.partition("?")
    with slot.locked():
        if (last := slot.finished()) and release and last.version == release:
            return last
        at = slot.state(_Position)
        if not at or at.release != release or slot.part.stat().st_size < at.size:
            at = _Position(release, query)
        try:
            with slot.part.open("ab") as part:
                part.truncate(at.size)
                while at.query:
                    # Only the link's query is used, so that a mirror's pages all come from the mirror.
                    page_url = f"{endpoint}?{at.query}"
                    page, entries, headers = get(page_url, _read_page, first_wait=first_wait)
                    if headers.get(RELEASE_HEADER, release) != release:
                        raise BadReply("UniProt published a new release during the download")
                    at.size += part.write(gzip.compress(page, compresslevel=3, mtime=0))
                    part.flush()
                    link = _NEXT.search(headers.get("Link", ""))
                    at.query = link[1] if link and entries else ""
                    at.entries, at.total = at.entries + entries, int(headers["X-Total-Results"])
                    slot.save_state(at)
                    if progress:
                        progress(path.name, at.entries, at.total)
                    if at.entries > at.total or (not at.query and at.entries < at.total):
                        raise BadReply(f"{at.entries:,} entries came, but {at.total:,} were announced")
        except BadReply as error:
            slot.discard_part()
            raise DownloadError(url, f"{error}. Run the command again.") from error
        except DownloadError as error:
            if error.status or not at.entries:  # such as a cursor that the server no longer knows
                slot.discard_part()
            raise
        if not at.entries:
            slot.discard_part()
            raise DownloadError(
                url, "UniProtKB has no entries for it; a redundant or excluded proteome has none"
            )
        return slot.finish(release, release)


def _read_page(reply: httpx.Response) -> tuple[bytes, int, httpx.Headers]:
    page = reply.read()
    if not reply.headers.get("X-Total-Results", "").isdecimal():
        raise BadReply("the reply has no X-Total-Results header, so it is not UniProt's")
    try:
        return page, sum(1 for _ in parse_flatfile(reply.text.splitlines(keepends=True), "")), reply.headers
    except InputError as error:
        raise BadReply(f"a page is damaged: {error}") from error
