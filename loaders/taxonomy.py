"""NCBI's tree of organisms."""

import re
from collections.abc import Iterable
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple, Self

from loaders.errors import InputError
from loaders.files import first_line, read_lines

ROOT = 1
_HEADER = "taxid\tparent\tscientific_name"


class Taxon(NamedTuple):
    id: int
    parent: int
    name: str


class Taxonomy:
    def __init__(self, taxa: Iterable[tuple[int, int, str]]) -> None:
        self._taxa = {taxon[0]: taxon for taxon in taxa}

    @staticmethod
    @cache
    def bundled() -> "Taxonomy":
        """The organisms of UniProt's reference proteomes, with their ancestors."""
        return Taxonomy.from_tsv(Path(__file__).parent / "data" / "taxonomy.tsv.gz")

    @classmethod
    def from_tsv(cls, path: str | Path) -> Self:
        first, lines = first_line(read_lines(path), str(path))
        if first != _HEADER:
            raise InputError(path, "a taxonomy needs the columns taxid, parent and scientific_name")
        rows = [line.rstrip("\n").split("\t") for line in lines if not line.isspace()][1:]
        try:
            return cls((int(taxon), int(parent), name) for taxon, parent, name in rows)
        except ValueError as error:
            raise InputError(path, f"a row is damaged ({error})") from error

    def extended(self, taxa: Iterable[Taxon]) -> "Taxonomy":
        """A copy with further taxa, such as a downloaded lineage. Those already known keep their place."""
        return Taxonomy([*taxa, *self._taxa.values()])

    def __contains__(self, taxon: int | None) -> bool:
        return taxon in self._taxa

    def __len__(self) -> int:
        return len(self._taxa)

    def name(self, taxon: int | None) -> str:
        """The scientific name, or nothing for an unknown taxon."""
        return self._taxa[taxon][2] if taxon in self._taxa else ""

    def lineage(self, taxon: int | None) -> tuple[int, ...]:
        """The ids from the top of the tree down to the taxon, without the root. Empty if it is unknown."""
        upwards: list[int] = []
        while taxon in self._taxa and taxon != ROOT and taxon not in upwards:
            upwards.append(taxon)
            taxon = self._taxa[taxon][1]
        return tuple(reversed(upwards))

    def find(self, organism: str) -> int | None:
        """The taxon of a scientific name, or of its species if the strain is not here. None if ambiguous."""
        words = organism.casefold().split()
        # A virus is named after its host: "Escherichia coli phage X" is no strain of E. coli.
        shortest = len(words) if re.search("vir(us|oid)|phage", organism.lower()) else min(2, len(words))
        for length in range(min(len(words), 20), shortest - 1, -1):
            if (name := " ".join(words[:length])) in self._by_name:
                return self._by_name[name]
        return None

    @cached_property
    def _by_name(self) -> dict[str, int | None]:
        by_name: dict[str, int | None] = {}
        for taxon, _, name in self._taxa.values():
            by_name[name.casefold()] = None if name.casefold() in by_name else taxon
        return by_name
