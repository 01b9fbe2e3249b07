"""The OBO format: a header, then stanzas of `tag: value` lines."""

from collections.abc import Iterator
from pathlib import Path

from loaders.errors import InputError
from loaders.files import first_line, read_lines

Tags = dict[str, list[str]]


def read_stanzas(path: str | Path) -> Iterator[tuple[str, Tags]]:
    """Each stanza's type, such as "Term", with its tags. The header comes first, with an empty type."""
    first, lines = first_line(read_lines(path), str(path))
    if not first.startswith(("format-version:", "data-version:", "[Term]", "!")):
        raise InputError(path, "this is not an OBO file; use go-basic.obo")
    kind = ""
    tags: Tags = {}
    for line in lines:
        if line.startswith("["):
            yield kind, tags
            kind, tags = line.strip().strip("[]"), {}
        else:
            tag, _, value = line.partition(":")
            if value := value.strip():
                tags.setdefault(tag, []).append(value)
    yield kind, tags
