"""Requests that outlast a busy server or a dropped connection."""

import time
from collections.abc import Callable, Mapping
from typing import TypeVar

import httpx

from loaders.errors import LocdbError

T = TypeVar("T")
ATTEMPTS = 6
_MAX_WAIT_SECONDS = 120


class DownloadError(LocdbError):
    def __init__(self, url: str, cause: str, status: int | None = None) -> None:
        super().__init__(f"{httpx.URL(url).copy_with(userinfo=b'')}: {cause}")
        self.status = status


class BadReply(Exception):
    """A reply that is incomplete or wrong, and worth asking for again."""


def get(
    url: str,
    read: Callable[[httpx.Response], T],
    headers: Callable[[], Mapping[str, str]] = dict,
    first_wait: float = 1.0,
) -> T:
    """What `read` makes of the reply. 429, 5xx and broken replies are retried, with waits that double."""
    for attempt in range(1, ATTEMPTS + 1):
        wait = first_wait * 2 ** (attempt - 1)
        try:
            sent = {"User-Agent": "locdb", **headers()}
            with httpx.stream("GET", url, headers=sent, timeout=120, follow_redirects=True) as reply:
                cause = f"the server answered {reply.status_code} {reply.reason_phrase}"
                if reply.status_code == 429 or reply.is_server_error:
                    asked = reply.headers.get("Retry-After", "")
                    wait = max(wait, min(int(asked), _MAX_WAIT_SECONDS)) if asked.isdecimal() else wait
                elif reply.is_error and reply.status_code != 416:  # a bad range is for `read` to mend
                    raise DownloadError(url, cause, reply.status_code)
                else:
                    return read(reply)
        except httpx.UnsupportedProtocol as error:
            raise DownloadError(url, "the address must start with https:// or http://") from error
        except (httpx.RequestError, BadReply) as error:
            cause = str(error) or type(error).__name__
        if attempt < ATTEMPTS:
            time.sleep(wait)
    raise DownloadError(url, f"{cause} (tried {ATTEMPTS} times). Run the command again to resume.")
