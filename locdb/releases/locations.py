"""The files of `build --locations`: UniProt entries with location comments, or a user's own table."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from msgspec.structs import replace

from loaders.errors import InputError
from loaders.files import open_binary
from loaders.proteins import read_proteins
from loaders.records import LocationComment, ProteinRecord
from loaders.tables import read_table
from predictors.compartments import COMPARTMENTS
from predictors.location_terms import compartments_of_location

ACCESSION_COLUMNS = ("accession", "entry", "id", "uniprot", "uniprot id", "protein id", "protein")
LOCATION_COLUMNS = (
    "locations",
    "location",
    "subcellular location",
    "localization",
    "localisation",
    "compartment",
)
_UNIPROT_START = re.compile(rb"\W*(ID   |<|.*\tsubcellular location \[cc\])", re.IGNORECASE)
_OUR_NAMES = {name for slug, c in COMPARTMENTS.items() for name in (slug, c.name.casefold())}
_MERGED_FIELDS = ("locations", "synonyms", "secondary_accessions", "cross_references", "features")


class CuratedLocations:
    def __init__(self, paths: Iterable[Path]) -> None:
        self._entries: defaultdict[str, list[ProteinRecord]] = defaultdict(list)
        self._joined: set[str] = set()
        for path in paths:
            entries = list(_read(path))
            if not any(entry.locations for entry in entries):
                raise InputError(path, "the file holds no locations")
            for entry in entries:
                self._entries[entry.accession.upper()].append(entry)

    def annotate(self, record: ProteinRecord) -> ProteinRecord:
        """The record with the files' locations, and the names and ids that they add."""
        for accession in map(str.upper, (record.accession, *record.secondary_accessions)):
            for entry in self._entries.get(accession, ()):
                self._joined.add(accession)
                merged = {
                    field: tuple(dict.fromkeys(getattr(record, field) + getattr(entry, field)))
                    for field in _MERGED_FIELDS
                }
                record = replace(record, gene=record.gene or entry.gene, **merged)
        return record

    def report(self) -> Counter[str]:
        """What became of the locations. `unmatched` counts those of entries that no protein so far was."""
        counts = Counter(joined=0, unmatched=0, no_compartment=0)
        for accession, entries in self._entries.items():
            for comment in (comment for entry in entries for comment in entry.locations):
                if accession not in self._joined:
                    counts["unmatched"] += 1
                else:
                    counts["joined" if compartments_of_location(comment.location) else "no_compartment"] += 1
        return counts


def _read(path: Path) -> Iterator[ProteinRecord]:
    with open_binary(path) as stream:
        start = stream.read(2**14)
    if _UNIPROT_START.match(start):
        yield from (replace(entry, sequence="", go=()) for entry in read_proteins(path))
        return
    table = read_table(path, (*ACCESSION_COLUMNS, *LOCATION_COLUMNS, "evidence"))
    accession, locations = table.require(*ACCESSION_COLUMNS), table.require(*LOCATION_COLUMNS)
    evidence = table.column("evidence", "evidence code")
    for _, cells in table.rows:
        codes = () if evidence is None else tuple(re.findall(r"[\w:]+", cells[evidence].upper()))
        comments = tuple(LocationComment(name, codes) for name in _split(cells[locations]))
        yield ProteinRecord(accession=cells[accession], sequence="", locations=comments)


def _split(cell: str) -> Iterator[str]:
    """A comma parts "nucleus, cytoplasm", but not UniProt's "Cytoplasm, P-body"."""
    for piece in re.split("[|;]", cell):
        names: list[str] = []
        for part in filter(None, map(str.strip, piece.split(","))):
            if names and part.casefold() not in _OUR_NAMES:
                names[-1] += f", {part}"
            else:
                names.append(part)
        yield from names
