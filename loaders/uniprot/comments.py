"""The text of UniProt's SUBCELLULAR LOCATION comments, as the flat file and TSV give it.

SUBCELLULAR LOCATION: [Isoform 2]: Location {evidence}; Topology {evidence}. Location. Note=Free text.
"""

import re
from collections.abc import Iterator

from loaders.records import LocationComment

TOPIC = "SUBCELLULAR LOCATION:"

_TAGS = re.compile(r"\{([^{}]*)\}")
_MOLECULE = re.compile(r"\[(.*?)\]:|([^:{};]+):(?= |$)")  # unbracketed before 2019
# Dots and semicolons inside evidence tags, as in "Ref.3", separate nothing.
_STATEMENT = re.compile(r"(?:\{[^{}]*\}|[^.])+")
_PART = re.compile(r"(?:\{[^{}]*\}|[^;])+")
# Before 2014 words stood in for evidence tags.
_QUALIFIER = re.compile(r"\((By similarity|Probable|Potential)\)")
_QUALIFIER_CODES = {"By similarity": "ECO:0000250", "Probable": "ECO:0000305", "Potential": "ECO:0000255"}


def parse_locations(text: str) -> tuple[LocationComment, ...]:
    """Every location in one or more comments, each with its own evidence, topology and isoform."""
    comments = " ".join(text.split()).split(TOPIC)
    return tuple(location for comment in comments for location in _parse_comment(comment))


def _parse_comment(comment: str) -> Iterator[LocationComment]:
    comment = comment.partition("Note=")[0].strip()
    isoform = ""
    if molecule := _MOLECULE.match(comment):
        isoform, comment = molecule[1] or molecule[2] or "", comment[molecule.end() :]
    for statement in _STATEMENT.findall(comment):
        location, *topology = _PART.findall(statement) or [""]
        if name := _words(location):
            tags = [tag.replace(" ", "") for group in _TAGS.findall(location) for tag in group.split(",")]
            tags += [_QUALIFIER_CODES[word] for word in _QUALIFIER.findall(location)]
            evidence = [tag.partition("|")[::2] for tag in tags]
            yield located(name, evidence, [_words(part) for part in topology], isoform)


def _words(part: str) -> str:
    return _QUALIFIER.sub("", _TAGS.sub("", part)).strip()


def located(name: str, evidence: list[tuple[str, str]], topology: list[str], isoform: str) -> LocationComment:
    """A location from its (ECO code, source) pairs, alike for every format."""
    return LocationComment(
        location=name,
        evidence=tuple(dict.fromkeys(code for code, _ in evidence if code)),
        references=tuple(dict.fromkeys(source for _, source in evidence if source)),
        topology="; ".join(filter(None, topology)),
        isoform=isoform,
    )
