"""A proteome that was named to `build`: its file, its id and organism, and a fingerprint of its content."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from loaders.errors import InputError
from loaders.proteins import read_proteins
from loaders.records import ProteinRecord
from loaders.taxonomy import Taxon, Taxonomy
from locdb.catalogue.rows import LONGEST_IDENTIFIER
from locdb.releases.curation import Curation
from predictors.sequences import digest

_ID_IN_NAME = re.compile(r"(?<![A-Z])UP\d{9}(?!\d)")


@dataclass
class Proteome:
    path: Path
    source: dict[str, Any]
    id: str = ""
    given_taxon: int | None = None
    lineage: list[Taxon] = field(default_factory=list)  # from UniProt, for an organism that is new here

    # Found by `scan`.
    taxon: int | None = None
    organism: str = ""
    size: int = 0
    content_hash: str = ""

    def scan(self, curation: Curation) -> None:
        """Reads the whole file, so that a fault in it shows before anything is predicted."""
        content, usable = hashlib.sha256(), 0
        organisms: Counter[tuple[int | None, str]] = Counter()
        for record in map(curation.annotate, self.records()):
            content.update(msgspec.msgpack.encode(record))
            organisms[record.taxon, record.organism] += 1
            usable += record.status == "ok"
            last = record
        if not usable:
            example = f"; {last.accession} has the status {last.status}" if organisms else ""
            raise InputError(self.path, f"no record has a protein sequence to predict{example}")
        self.size, self.content_hash = organisms.total(), content.hexdigest()
        self.taxon, self.organism = max(organisms, key=lambda key: (key[0] is not None, organisms[key]))
        in_name = _ID_IN_NAME.search(self.path.name.upper())
        self.id = self.id or (in_name[0] if in_name else str(self.taxon or ""))
        if not self.id:
            raise InputError(self.path, "its headers name no organism; give --taxon, or --proteome-id")

    def records(self) -> Iterator[ProteinRecord]:
        """Each protein once, with its organism filled in."""
        seen: dict[str, int] = {}
        for record in read_proteins(self.path):
            accession, sequence = record.accession, digest(record.sequence)
            if len(accession) > LONGEST_IDENTIFIER:
                cause = f"an id may have {LONGEST_IDENTIFIER} characters at most"
                raise InputError(self.path, cause, f"{accession[:40]}…")
            if accession not in seen:
                seen[accession] = sequence
                yield self._with_organism(record)
            elif seen[accession] != sequence:
                raise InputError(self.path, "two sequences have this id; each needs its own", accession)

    def taxon_for_prediction(self) -> int | None:
        """The lowest clade that the predictor knows, if the records' own taxa are not to decide."""
        known = [each.id for each in self.lineage if each.id in Taxonomy.bundled()]
        return self.given_taxon or (known[-1] if known else None)

    def taxonomy(self) -> Taxonomy:
        taxonomy, taxa = Taxonomy.bundled(), self.lineage
        if self.given_taxon and self.taxon and self.taxon not in taxonomy:
            taxa = [*taxa, Taxon(self.taxon, self.given_taxon, self.organism)]
        return taxonomy.extended(taxa) if taxa else taxonomy

    def _with_organism(self, record: ProteinRecord) -> ProteinRecord:
        taxonomy, given = Taxonomy.bundled(), self.given_taxon
        taxon = record.taxon or (taxonomy.find(record.organism) if record.organism else None)
        # --taxon may name a clade. It does not blur an organism that lies inside it, or is not known here.
        if given and (taxon is None or (taxon in taxonomy and given not in taxonomy.lineage(taxon))):
            return replace(
                record, taxon=given, organism=(not taxon and record.organism) or taxonomy.name(given)
            )
        return replace(record, taxon=taxon, organism=record.organism or taxonomy.name(taxon))
