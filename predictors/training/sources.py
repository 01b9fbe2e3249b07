"""Reading labelled proteins from a user's tables, and from UniProt and GAF files."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from loaders.errors import InputError
from loaders.files import open_binary
from loaders.gaf import GoAnnotations
from loaders.ontology import Ontology
from loaders.proteins import read_proteins
from loaders.records import ProteinRecord
from loaders.residues import check_sequence
from loaders.tables import heading_key, read_table
from loaders.taxonomy import Taxonomy
from loaders.uniprot import tsv
from predictors.compartments import Group
from predictors.location_terms import compartments_of_go, compartments_of_location, is_experimental
from predictors.organisms import group_of
from predictors.reference import Reference
from predictors.training.labels import LabelledProtein, most_specific
from predictors.training.wordings import GROUP_WORDS, parse_locations

COLUMNS = {
    "accession": ("accession", "id", "entry", "uniprot", "uniprot id", "protein id", "protein", "name"),
    "locations": (
        *("locations", "location", "localization", "localisation", "compartment", "compartments"),
        *("subcellular location", "subcellular localization", "label", "class"),
    ),
    "sequence": ("sequence", "seq", "protein sequence"),
    "taxon": ("taxon", "taxid", "taxon id", "organism id"),
    "group": ("kingdom", "envelope", "group", "database"),
    "partition": ("partition", "fold", "split"),
}


@dataclass
class LabelReader:
    """`group` is for proteins whose organism is not given. `skipped` counts what was left out, by cause."""

    reference: Reference | None = None
    group: Group = Group.EUKARYOTE
    experimental_only: bool = True
    skipped: Counter[str] = field(default_factory=Counter)

    def read(
        self, files: Iterable[Path], gaf: Sequence[Path] = (), locations: Sequence[Path] = ()
    ) -> list[LabelledProtein]:
        """Tables and protein files. `gaf` and `locations` (UniProt's comments) label the latter."""
        ontology = self.reference.ontology if self.reference else None
        if gaf and ontology is None:
            raise InputError(gaf[0], "reading GO terms needs the ontology; run `locdb reference` first")
        annotations = GoAnnotations(gaf, ontology, "C") if ontology else None
        comments = {record.accession: record for path in locations for record in read_proteins(path)}
        proteins: list[LabelledProtein] = []
        for path in files:
            if _is_table(path):
                found = list(self.table(path))
            else:
                records = (
                    map(annotations.annotate, read_proteins(path)) if annotations else read_proteins(path)
                )
                found = [p for r in records for p in self.curated(r, comments.get(r.accession), ontology)]
            if not found:
                causes = "; ".join(f"{count:,} {cause}" for cause, count in self.skipped.most_common(3))
                raise InputError(
                    path, f"no protein here has a sequence and a location ({causes or 'no rows'})"
                )
            proteins += found
        return proteins

    def table(self, path: Path) -> Iterator[LabelledProtein]:
        table = read_table(path, [name for names in COLUMNS.values() for name in names])
        table.require(*COLUMNS["locations"])
        places = {name: table.column(*names) for name, names in COLUMNS.items()}
        for line, cells in table.rows:
            row = {name: "" if place is None else cells[place] for name, place in places.items()}
            if row["taxon"] and not row["taxon"].isdecimal():
                raise InputError(path, f"the taxon {row['taxon']!r} is not a number", f"line {line}")
            group = self._group_of(int(row["taxon"] or 0), GROUP_WORDS.get(heading_key(row["group"])))
            slugs, unknown = parse_locations(row["locations"])
            self.skipped.update(f"labels {name!r}, which is no compartment of ours" for name in unknown)
            sequence, status, _ = check_sequence(row["sequence"])
            accession = row["accession"] or f"{path.name}:{line}"
            record = ProteinRecord(accession=accession, sequence=sequence, status=status)
            yield from self._labelled(record, slugs, group, row["partition"].casefold())

    def curated(
        self, record: ProteinRecord, comments: ProteinRecord | None, ontology: Ontology | None
    ) -> Iterator[LabelledProtein]:
        """The record, if its location comments or GO terms place it. Comments on one isoform do not count."""
        group, slugs = self._group_of(record.taxon), set[str]()
        for comment in record.locations + (comments.locations if comments else ()):
            if not comment.isoform and self._trusts(comment.evidence):
                slugs.update(compartments_of_location(comment.location, group))
        for annotation in record.go:
            if ontology and self._trusts([annotation.evidence]):
                slugs.update(compartments_of_go(annotation.term, ontology, group))
        if self.experimental_only and not slugs:
            self.skipped["proteins with no location from an experiment"] += 1
        else:
            yield from self._labelled(record, slugs, group)

    def _trusts(self, evidence: Iterable[str]) -> bool:
        return not self.experimental_only or any(map(is_experimental, evidence))

    def _group_of(self, taxon: int | None, stated: Group | None = None) -> Group:
        return (group_of(Taxonomy.bundled().lineage(taxon)) if taxon else None) or stated or self.group

    def _labelled(
        self, record: ProteinRecord, slugs: set[str], group: Group, partition: str = ""
    ) -> Iterator[LabelledProtein]:
        sequence, status = record.sequence, record.status
        known = self.reference.entry_of(record.accession.upper()) if self.reference else None
        if status == "empty" and self.reference and known is not None:
            sequence, status = self.reference.sequence(known).decode(), "ok"
        if not slugs:
            self.skipped["proteins with no location"] += 1
        elif status != "ok":
            self.skipped[f"proteins whose sequence is {status}"] += 1
        else:
            yield LabelledProtein(record.accession, sequence, most_specific(slugs), group, partition)


def _is_table(path: Path) -> bool:
    """Anything but FASTA or one of UniProt's own formats, whose TSV has no plain column of labels."""
    with open_binary(path) as stream:
        top = stream.read(10_000).decode("utf-8-sig", "replace").lstrip()
    for line in top.splitlines()[:20]:
        if line.startswith((">", "ID   ", "<")):
            return False
        if separator := tsv.separator_of(line):
            headings = set(map(heading_key, line.split(separator)))
            return not headings.isdisjoint(map(heading_key, COLUMNS["locations"]))
    return True
