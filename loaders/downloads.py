"""A folder of downloads. A file gets its name only when it is whole, and has a receipt beside it."""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple, TypeVar

import httpx
import msgspec
from filelock import FileLock

from loaders.errors import InputError
from loaders.http import BadReply, get

T = TypeVar("T")
Progress = Callable[[str, int, int | None], None]  # the file's name, how much is done, and of how much


class Download(msgspec.Struct, frozen=True):
    """What a manifest records of a downloaded file."""

    path: str
    url: str
    release: str
    sha256: str
    size: int
    version: str  # the published checksum, ETag or release by which a change is noticed


class Published(NamedTuple):
    """What the publisher says of a file."""

    release: str
    size: int
    md5: str


class Slot:
    """The place of one download: the file, its receipt, and the part and state of an unfinished fetch."""

    def __init__(self, path: Path, url: str) -> None:
        self.path, self.url = path, str(httpx.URL(url).copy_with(userinfo=b""))
        self.part, self._state, self._receipt = (Path(f"{path}.{end}") for end in ("part", "state", "json"))

    @contextmanager
    def locked(self) -> Iterator[None]:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(f"{self.path}.lock"):
                yield
        except OSError as error:
            raise InputError(self.path, f"cannot be written ({error.strerror})") from error

    def finished(self) -> Download | None:
        """The last download, if its file is still what the receipt says."""
        receipt = _read_json(self._receipt, Download)
        if receipt and self.path.exists() and _digest(self.path, "sha256") == receipt.sha256:
            return msgspec.structs.replace(receipt, path=str(self.path))
        return None

    def state(self, kind: type[T]) -> T | None:
        return _read_json(self._state, kind) if self.part.exists() else None

    def save_state(self, state: object) -> None:
        self._state.write_bytes(msgspec.json.encode(state))

    def discard_part(self) -> None:
        self.part.unlink(missing_ok=True)
        self._state.unlink(missing_ok=True)

    def finish(self, release: str, version: str) -> Download:
        size, sha256 = self.part.stat().st_size, _digest(self.part, "sha256")
        download = Download(str(self.path), self.url, release, sha256, size, version)
        self.part.replace(self.path)
        self._receipt.write_bytes(msgspec.json.encode(download))
        self.discard_part()
        return download


def _read_json(path: Path, kind: type[T]) -> T | None:
    with suppress(FileNotFoundError, ValueError, msgspec.DecodeError):
        return msgspec.json.decode(path.read_bytes(), type=kind)
    return None


def _digest(path: Path, algorithm: str) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, lambda: hashlib.new(algorithm, usedforsecurity=False)).hexdigest()


def fetch(
    url: str,
    path: Path,
    check: Published | Callable[[Path], str],
    progress: Progress | None = None,
    first_wait: float = 1.0,
) -> Download:
    """Downloads a file unless it is unchanged, resuming where an earlier try stopped.

    `check` is the published checksum or, without one, a function that reads the file and gives its release.
    """
    slot = Slot(path, url)
    with slot.locked():
        last = slot.finished()
        if last and isinstance(check, Published) and last.version == check.md5:
            return msgspec.structs.replace(last, release=check.release)

        def headers() -> dict[str, str]:
            sent = {"Accept-Encoding": "identity"}  # ranges count the bytes as they are sent
            if validator := slot.state(str):
                return sent | {"Range": f"bytes={slot.part.stat().st_size}-", "If-Range": validator}
            if last and last.version and not isinstance(check, Published):
                sent["If-None-Match" if '"' in last.version else "If-Modified-Since"] = last.version
            return sent

        def read(reply: httpx.Response) -> Download:
            if reply.status_code == 304 and last:
                return last
            version = reply.headers.get("ETag") or reply.headers.get("Last-Modified", "")
            _receive(reply, slot, version, progress)
            try:
                if not isinstance(check, Published):
                    return slot.finish(check(slot.part), version)
                if (slot.part.stat().st_size, _digest(slot.part, "md5")) != (check.size, check.md5):
                    raise InputError(url, "the file does not match its published size and checksum")
                return slot.finish(check.release, check.md5)
            except InputError as error:
                slot.discard_part()
                raise BadReply(error.cause) from error

        return get(url, read, headers, first_wait)


def _receive(reply: httpx.Response, slot: Slot, validator: str, progress: Progress | None) -> None:
    if reply.status_code == 416:  # nothing is left to send; the check tells whether the part is whole
        return
    with slot.part.open("ab" if reply.status_code == 206 else "wb") as part:
        slot.save_state(validator)
        length = reply.headers.get("Content-Length", "")
        total = part.tell() + int(length) if length.isdecimal() else None
        for chunk in reply.iter_bytes():
            part.write(chunk)
            if progress:
                progress(slot.path.name, part.tell(), total)
