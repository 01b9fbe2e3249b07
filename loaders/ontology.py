"""The Gene Ontology as a graph over is_a and part_of."""

from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Self

import msgspec

from loaders.errors import InputError
from loaders.obo import Tags, read_stanzas

FORMAT_VERSION = 1
_ASPECTS = {"cellular_component": "C", "molecular_function": "F", "biological_process": "P"}


class _Term(msgspec.Struct, array_like=True, gc=False):
    name: str
    aspect: str
    parents: tuple[str, ...]
    depth: int = 0


class _Stored(msgspec.Struct):
    format_version: int
    version: str
    terms: dict[str, _Term]
    aliases: dict[str, str]


_UNKNOWN = _Term("", "", ())


class Ontology:
    """GO's current terms. Every method takes alternative and replaced ids too.

    An id that does not resolve has an empty name and aspect, no ancestors and depth 0.
    """

    def __init__(self, stored: _Stored) -> None:
        self.version = stored.version
        self._stored, self._terms, self._aliases = stored, stored.terms, stored.aliases
        self._ancestors: dict[str, frozenset[str]] = {}

    @classmethod
    def from_obo(cls, path: str | Path) -> Self:
        stanzas = read_stanzas(path)
        header = next(stanzas)[1]
        version = (header.get("data-version") or header.get("date") or [""])[0].removeprefix("releases/")
        terms: dict[str, _Term] = {}
        aliases: dict[str, str] = {}
        for kind, tags in stanzas:
            if kind != "Term":
                continue
            if not {"id", "name"} <= tags.keys():
                raise InputError(path, "a term has no id or name; is the file cut short?")
            term = _ids(tags, "id")[0]
            aliases.update(dict.fromkeys(_ids(tags, "alt_id"), term))
            if _ids(tags, "is_obsolete") == ["true"]:
                aliases.update((term, successor) for successor in _ids(tags, "replaced_by")[:1])
            elif aspect := _ASPECTS.get(tags.get("namespace", [""])[0]):
                terms[term] = _Term(tags["name"][0], aspect, _parents(tags))
        if not terms:
            raise InputError(path, "the file holds no GO terms")
        _link(terms, path)
        return cls(_Stored(FORMAT_VERSION, version, terms, dict(_current(aliases, terms))))

    @classmethod
    def load(cls, path: str | Path) -> Self:
        """Opens what `save` wrote."""
        try:
            stored = msgspec.msgpack.decode(Path(path).read_bytes(), type=_Stored)
        except (OSError, ValueError, msgspec.DecodeError) as error:
            raise InputError(path, f"the stored ontology cannot be read ({error})") from error
        if stored.format_version != FORMAT_VERSION:
            raise InputError(path, f"the ontology has format {stored.format_version}, not {FORMAT_VERSION}")
        return cls(stored)

    def save(self, path: str | Path) -> None:
        Path(path).write_bytes(msgspec.msgpack.encode(self._stored))

    def __len__(self) -> int:
        return len(self._terms)

    def __iter__(self) -> Iterator[str]:
        return iter(self._terms)

    def __contains__(self, term: str) -> bool:
        return term in self._terms

    def resolve(self, term: str) -> str | None:
        """The current id, or None for an unknown one or an obsolete one with no replacement."""
        return term if term in self._terms else self._aliases.get(term)

    def name(self, term: str) -> str:
        return self._term(term).name

    def aspect(self, term: str) -> str:
        """C, F or P."""
        return self._term(term).aspect

    def parents(self, term: str) -> tuple[str, ...]:
        return self._term(term).parents

    def depth(self, term: str) -> int:
        """The longest path to a root that stands above the aspects' roots, which so have depth 1."""
        return self._term(term).depth

    def ancestors(self, term: str) -> frozenset[str]:
        """The term itself and all that it is, or is part of."""
        if (found := self._ancestors.get(term)) is None:
            if not (current := self.resolve(term)):
                return frozenset()
            found = frozenset([current]).union(*map(self.ancestors, self.parents(current)))
            self._ancestors[term] = found
        return found

    def _term(self, term: str) -> _Term:
        return self._terms.get(self._aliases.get(term, term), _UNKNOWN)


def _ids(tags: Tags, tag: str) -> list[str]:
    return [value.split()[0] for value in tags.get(tag, ())]


def _parents(tags: Tags) -> tuple[str, ...]:
    relationships = [value.split() for value in tags.get("relationship", ())]
    wholes = [whole for words in relationships if words[0] == "part_of" for whole in words[1:2]]
    return tuple(dict.fromkeys(_ids(tags, "is_a") + wholes))


def _link(terms: dict[str, _Term], path: str | Path) -> None:
    """Checks the graph and sets the depths. Links between aspects, which the full go.obo has, are cut."""
    for identifier, term in terms.items():
        if missing := [p for p in term.parents if p not in terms and p.startswith("GO:")]:
            raise InputError(path, f"its parent {missing[0]} is missing; is the file cut short?", identifier)
        term.parents = tuple(p for p in term.parents if terms.get(p, _UNKNOWN).aspect == term.aspect)
    try:
        for identifier in TopologicalSorter({i: t.parents for i, t in terms.items()}).static_order():
            term = terms[identifier]
            term.depth = 1 + max((terms[parent].depth for parent in term.parents), default=0)
    except CycleError as error:
        raise InputError(path, "the term is its own ancestor; use go-basic.obo", error.args[1][0]) from error


def _current(aliases: dict[str, str], terms: dict[str, _Term]) -> Iterator[tuple[str, str]]:
    """Each alias with the current term at the end of its chain of replacements."""
    for alias, target in aliases.items():
        seen = {alias}
        while target not in terms and target in aliases and target not in seen:
            seen.add(target)
            target = aliases[target]
        if target in terms and alias not in terms:
            yield alias, target
