"""The proteins that each level of the shipped model is trained on. None is reserved."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from loaders.proteins import read_proteins
from loaders.tables import read_table
from predictors.compartments import PROKARYOTIC, SUBNUCLEAR, Group
from predictors.fusion.network import Floats
from predictors.reference import Reference
from predictors.sequences import digest
from predictors.training.labels import LabelledProtein, merge_repeats, restrict, without
from predictors.training.published import protein_atlas, published_set, reserved_accessions
from predictors.training.sources import LabelReader

HUMAN, YEAST = "proteomes/human-reviewed_9606.fasta.gz", "proteomes/UP000002311_559292.fasta.gz"
E_COLI = "proteomes/UP000000625_83333.fasta.gz"
# PSORTb's two largest classes are mostly repeats of a few families, and would swamp the others.
PROKARYOTIC_CAPS = {("cytoplasm",): 3000, ("cell-membrane",): 1500}
NUCLEOPLASM_SHARE = 75 / 504  # as in GO-AA's own set


class TrainingSets:
    def __init__(self, data: Path, reference: Reference) -> None:
        self.data, self.reference = data, reference
        self.reserved = reserved_accessions(data)

    def published(self, name: str) -> list[LabelledProtein]:
        """Without the reserved proteins, under whatever id the set has their sequences."""
        entries = (self.reference.entry_of(accession) for accession in self.reserved)
        barred = {self.reference.sequence(entry).decode() for entry in entries if entry is not None}
        return [each for each in published_set(self.data, name) if each.sequence not in barred]

    @cached_property
    def eukaryotes(self) -> list[LabelledProtein]:
        return self.published("deeploc2")

    @cached_property
    def in_membrane(self) -> dict[str, bool]:
        table = read_table(self.data / "labelled" / "deeploc2.tsv.gz", ("accession", "membrane"))
        accession, membrane = table.require("accession"), table.require("membrane")
        return {cells[accession]: cells[membrane] == "1" for _, cells in table.rows}

    @cached_property
    def prokaryotes(self) -> list[LabelledProtein]:
        """PSORTb's proteins are mostly clear cases. E. coli's experimental annotation adds the hard ones."""
        curated = LabelReader(self.reference).read([self.data / E_COLI], [self.data / "go" / "e-coli.gaf.gz"])
        return merge_repeats(restrict(without(curated, self.reserved), PROKARYOTIC) + self._psortb())

    def _psortb(self) -> list[LabelledProtein]:
        """It lists most proteins under several kinds of cell; each is given one of those."""
        rows, kinds = self.published("psortb"), defaultdict(set)
        for row in rows:
            kinds[row.sequence].add(Group.DIDERM if row.group is Group.DIDERM else Group.MONODERM)
        chosen, seen = [], Counter[tuple[str, ...]]()
        for protein in sorted(merge_repeats(rows), key=lambda each: digest(each.sequence)):
            seen[protein.locations] += 1
            if seen[protein.locations] <= PROKARYOTIC_CAPS.get(protein.locations, len(rows)):
                groups = sorted(kinds[protein.sequence])
                chosen.append(replace(protein, group=groups[len(chosen) % len(groups)]))
        return chosen

    @cached_property
    def nuclear_sources(self) -> dict[str, list[LabelledProtein]]:
        data, reader = self.data, LabelReader(self.reference)
        comments = [data / "uniprot" / "human-locations.tsv.gz"]
        curated = reader.read([data / HUMAN], [data / "go" / "human.gaf.gz"], comments)
        curated += reader.read([data / YEAST], [data / "go" / "yeast.gaf.gz"])
        sources = {
            "locnuclei": self.published("locnuclei"),
            "experimental annotation": without(curated, self.reserved),
            "Human Protein Atlas": protein_atlas(data, read_proteins(data / HUMAN)),
        }
        return {name: restrict(proteins, SUBNUCLEAR) for name, proteins in sources.items()}

    @cached_property
    def nuclear(self) -> list[LabelledProtein]:
        return merge_nuclear([each for proteins in self.nuclear_sources.values() for each in proteins])


def merge_nuclear(proteins: Sequence[LabelledProtein]) -> list[LabelledProtein]:
    """One row for each protein, in the nucleoplasm only if no source knows a more particular place.

    Images show nearly every nuclear protein in the nucleoplasm, and the literature hardly any. Kept as they
    are, those labels would tell the model which source a protein came from, and little about the protein.
    """
    merged = merge_repeats(proteins)
    particular = (tuple(slug for slug in each.locations if slug != "nucleoplasm") for each in merged)
    return [
        replace(p, locations=s or p.locations, partition="") for p, s in zip(merged, particular, strict=True)
    ]


def nuclear_weights(proteins: Sequence[LabelledProtein]) -> Floats:
    """Keeps the many proteins known only from images from outweighing the rest."""
    diffuse = np.array([each.locations == ("nucleoplasm",) for each in proteins])
    return np.where(
        diffuse, NUCLEOPLASM_SHARE / diffuse.mean(), (1 - NUCLEOPLASM_SHARE) / (1 - diffuse.mean())
    )
