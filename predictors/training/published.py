"""The published labelled sets, from a data folder that holds them under labelled/."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from loaders.records import ProteinRecord
from loaders.tables import read_table
from predictors.compartments import Group
from predictors.training.labels import LabelledProtein, most_specific, read_accessions, without
from predictors.training.sources import LabelReader
from predictors.training.wordings import parse_locations


def reserved_accessions(data: Path) -> set[str]:
    """An independent test set. No shipped model trains or tunes on these proteins' labels."""
    return read_accessions(data / "labelled" / "reserved.txt")


def published_set(data: Path, name: str, with_reserved: bool = False) -> list[LabelledProtein]:
    """A set's rows, repeats included. Only a final comparison on a published split takes reserved ones."""
    proteins = list(LabelReader().table(data / "labelled" / f"{name}.tsv.gz"))
    return proteins if with_reserved else without(proteins, reserved_accessions(data))


def protein_atlas(
    data: Path, human: Iterable[ProteinRecord], reliabilities: Iterable[str] = ("Enhanced", "Supported")
) -> list[LabelledProtein]:
    """The Human Protein Atlas's main locations, for the genes that have one protein and no reserved one."""
    table = read_table(data / "labelled" / "hpa-v21.tsv.gz", ("Gene.name", "Reliability", "Main.location"))
    gene, reliability, main = map(table.require, ("Gene.name", "Reliability", "Main.location"))
    wanted, records = set(reliabilities), [record for record in human if record.status == "ok"]
    labels = {c[gene]: parse_locations(c[main])[0] for _, c in table.rows if c[reliability] in wanted}
    proteins_of = Counter(record.gene for record in records)
    proteins = [
        LabelledProtein(record.accession, record.sequence, most_specific(slugs), Group.ANIMAL)
        for record in records
        if proteins_of[record.gene] == 1 and (slugs := labels.get(record.gene))
    ]
    return without(proteins, reserved_accessions(data))
