"""A limit on each client's requests a minute, shared by all the site's processes on this machine.

Django's file cache cannot add to a counter atomically, and its memory cache is private to a process. So the
counters lie in one file of fixed size, under a lock.
"""

import fcntl
import hashlib
import ipaddress
import math
import os
import struct
import time
from functools import lru_cache
from pathlib import Path
from typing import Any

from django.conf import settings
from django.http import HttpRequest
from rest_framework.throttling import BaseThrottle

WINDOW = 60  # seconds
SLOTS = 2**16  # two clients seldom share one; if they do, each restarts the other's count
_SLOT = struct.Struct("8sdq")  # the client, the end of its window, its requests


def is_local(request: HttpRequest) -> bool:
    """Made on this machine, and not passed on by a proxy."""
    meta = request.META
    return meta.get("REMOTE_ADDR") in ("127.0.0.1", "::1") and "HTTP_X_FORWARDED_FOR" not in meta


def client_address(request: HttpRequest) -> str:
    """Each trusted proxy appends the address that it saw. Whatever stands before those, the client wrote."""
    hops = [*request.META.get("HTTP_X_FORWARDED_FOR", "").split(","), request.META.get("REMOTE_ADDR", "")]
    hops = [hop.strip() for hop in hops if hop.strip()] or [""]
    return _subscriber(hops[max(0, len(hops) - 1 - settings.PROXIES)][:100])


@lru_cache(4096)
def _subscriber(text: str) -> str:
    """One IPv6 subscriber has a whole /64 of addresses."""
    try:
        address = ipaddress.IPv6Address(text)
    except ValueError:
        return text
    return str(address.ipv4_mapped or ipaddress.IPv6Network((int(address), 64), strict=False))


@lru_cache(1)
def _counters(home: Path) -> str:
    home.mkdir(parents=True, exist_ok=True)
    return str(home / "rate-limits")


def seconds_to_wait(client: str, limit: int, window: float = WINDOW) -> int:
    """Count one request. The answer is 0 while the client is within the limit."""
    key = hashlib.blake2b(f"{settings.SECRET_KEY} {client}".encode(), digest_size=8).digest()
    offset = int.from_bytes(key) % SLOTS * _SLOT.size
    file = os.open(_counters(settings.LOCDB_HOME), os.O_RDWR | os.O_CREAT, 0o600)
    try:
        fcntl.flock(file, fcntl.LOCK_EX)
        owner, end, requests = _SLOT.unpack(os.pread(file, _SLOT.size, offset).ljust(_SLOT.size, b"\0"))
        now = time.time()
        if owner != key or not now < end <= now + window:
            end, requests = now + window, 0
        os.pwrite(file, _SLOT.pack(key, end, requests + 1), offset)
    except OSError:  # a full disk must not stop readers
        return 0
    finally:
        os.close(file)
    return math.ceil(end - now) if requests >= limit else 0


class ClientThrottle(BaseThrottle):
    seconds = 0

    def allow_request(self, request: Any, view: Any) -> bool:
        if limit := settings.LOCAL_RATE_LIMIT if is_local(request._request) else settings.RATE_LIMIT:
            self.seconds = seconds_to_wait(client_address(request._request), limit)
        return not self.seconds

    def wait(self) -> float:
        return self.seconds
