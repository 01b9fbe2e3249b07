"""Joining annotation files to proteins, and telling what was not joined."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from loaders.errors import LocdbError
from loaders.gaf import GoAnnotations
from loaders.ontology import Ontology
from loaders.records import ProteinRecord
from locdb.releases.locations import CuratedLocations
from locdb.releases.manifest import describe_source

_WORDS = {
    "joined": "joined",
    "unmatched": "for proteins that are not in these proteomes",
    "negated": "negated",
    "no_data": "with no data (ND)",
    "unknown_term": "with an obsolete or unknown term",
    "remapped": "moved to a current term",
    "no_compartment": "outside the compartments here",
}


class Curation:
    def __init__(self, gafs: Sequence[Path], locations: Sequence[Path], ontology: Ontology | None) -> None:
        if gafs and ontology is None:
            raise LocdbError(
                "--gaf needs the Gene Ontology, which comes with the reference: run `locdb reference`"
            )
        self.sources = [describe_source(path, "gaf") for path in gafs]
        self.sources += [describe_source(path, "locations") for path in locations]
        self._go = None if ontology is None else GoAnnotations(gafs, ontology)
        self._locations = CuratedLocations(locations)

    def annotate(self, record: ProteinRecord) -> ProteinRecord:
        record = self._locations.annotate(record)  # first, since its cross-references can join a GAF line
        return replace(record, go=()) if self._go is None else self._go.annotate(record)

    def report(self) -> dict[str, dict[str, int]]:
        roles = {source["role"] for source in self.sources}
        reports = {"gaf": self._go.report() if self._go else {}, "locations": dict(self._locations.report())}
        return {role: counts for role, counts in reports.items() if role in roles}

    def summary(self) -> Iterator[str]:
        for role, counts in self.report().items():
            told = [f"{counts[key]:,} {words}" for key, words in _WORDS.items() if counts.get(key)]
            advice = (
                ""
                if counts["joined"]
                else " NONE was joined: are the files of this organism, with UniProt ids?"
            )
            yield f"Annotations of --{role}: {'; '.join(told) or 'none'}.{advice}"
