"""Opening input files, gzipped or not, so that every failure names the file."""

import io
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import BinaryIO

from isal import igzip
from isal.igzip_lib import IsalError

from loaders.errors import InputError

Source = str | Path | BinaryIO
MAX_LINE = 10_000_000  # characters; titin on one line has 35,000
_GZIP_MAGIC = b"\x1f\x8b"


def name_of(file: Source) -> str:
    """What messages call the file."""
    return str(file if isinstance(file, str | Path) else getattr(file, "name", "input"))


@contextmanager
def open_binary(file: Source, source: str | None = None) -> Iterator[BinaryIO]:
    """The unpacked bytes of a path, of standard input ("-") or of an open binary file, which is closed.

    Compression is told from the content, since browsers unpack downloads and keep their names.
    """
    source = source or name_of(file)
    try:
        with _buffered(file) as stream:
            yield igzip.open(stream) if stream.peek(2).startswith(_GZIP_MAGIC) else stream
    except (EOFError, IsalError) as error:  # type: ignore[misc]  # isal's stub is wrong
        raise InputError(source, f"the compressed file is cut short or damaged ({error})") from error
    except OSError as error:
        raise InputError(source, error.strerror or f"the file is damaged ({error})") from error


def _buffered(file: Source) -> io.BufferedReader:
    if not isinstance(file, str | Path):
        return io.BufferedReader(file)  # type: ignore[arg-type]
    return open(sys.stdin.fileno(), "rb", closefd=False) if str(file) == "-" else Path(file).open("rb")


def read_lines(file: Source, source: str | None = None, max_size: int | None = None) -> Iterator[str]:
    """A text file's lines, with their ends. `max_size` limits the characters after unpacking."""
    source = source or name_of(file)
    size = 0
    with open_binary(file, source) as stream:
        text = io.TextIOWrapper(stream, encoding="utf-8-sig", errors="replace")
        while line := text.readline(MAX_LINE):
            size += len(line)
            if len(line) == MAX_LINE:
                raise InputError(source, f"a line is longer than {MAX_LINE:,} characters")
            if max_size and size > max_size:
                raise too_large(source, max_size)
            if "\0" in line:
                raise InputError(source, "this is not text; unpack it, or save it as plain text in UTF-8")
            yield line


def too_large(source: str, max_size: int) -> InputError:
    return InputError(source, f"the file is larger than {max_size / 1e6:g} MB when unpacked")


def first_line(lines: Iterable[str], source: str) -> tuple[str, Iterator[str]]:
    """The first line that is not blank, and all the lines again. Refuses an empty file or a web page."""
    rest = iter(lines)
    for blanks, line in enumerate(rest):
        if first := line.lstrip("\ufeff").strip():
            refuse_web_page(first, source)
            return first, chain(("\n" for _ in range(blanks)), [line], rest)
    raise InputError(source, "the file is empty")


def refuse_web_page(start: str, source: str) -> None:
    if start.lstrip()[:20].lower().startswith(("<!doctype html", "<html", "<head", "<body")):
        raise InputError(source, "this is a web page, not data; the download probably failed")
