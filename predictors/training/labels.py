"""Proteins of known location, and the classes that a model or a test divides them into."""

from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from loaders.files import read_lines
from predictors.compartments import COMPARTMENTS, SUBNUCLEAR, Group

FOUR = ("nucleus", "cytoplasm", "mitochondrion", "extracellular")
_ORGANELLES = ("plastid", "endoplasmic-reticulum", "golgi-apparatus", "peroxisome", "cell-membrane")
CLASS_SETS = {
    "four": FOUR,
    "ten": (*FOUR, *_ORGANELLES, "lysosome-vacuole"),
    "twelve": (*FOUR, *_ORGANELLES, "cytoskeleton", "lysosome", "vacuole"),
    "six": ("pml-body", "nuclear-lamina", "nuclear-speckle", "chromatin", "nucleoplasm", "nucleolus"),
}


class LabelledProtein(Struct, frozen=True):
    """`locations` are slugs, as specific as the source gives them. `partition` is the source's own split."""

    accession: str
    sequence: str
    locations: tuple[str, ...]
    group: Group = Group.EUKARYOTE
    partition: str = ""


def most_specific(slugs: Iterable[str]) -> tuple[str, ...]:
    found = set(slugs)
    return tuple(sorted(found - {COMPARTMENTS[slug].parent for slug in found}))


def nearest_class(slug: str, classes: Collection[str], group: Group = Group.EUKARYOTE) -> str | None:
    """The compartment if it is a class, else its parent. An animal's `lysosome-vacuole` is a `lysosome`."""
    candidates = [slug, group.lytic_compartment if slug == "lysosome-vacuole" else COMPARTMENTS[slug].parent]
    return next((each for each in candidates if each in classes), None)


def in_classes(protein: LabelledProtein, classes: Collection[str]) -> tuple[str, ...]:
    return most_specific(filter(None, (nearest_class(s, classes, protein.group) for s in protein.locations)))


def restrict(proteins: Iterable[LabelledProtein], classes: Collection[str]) -> list[LabelledProtein]:
    """The proteins that are in any of the classes, labelled with those alone."""
    return [replace(each, locations=found) for each in proteins if (found := in_classes(each, classes))]


def default_classes(proteins: Sequence[LabelledProtein], level: str) -> tuple[str, ...]:
    """GO-AA's six, or the labels' compartments with the nucleus undivided."""
    if level == "subnuclear":
        return CLASS_SETS["six"]
    found = {"nucleus" if slug in SUBNUCLEAR else slug for each in proteins for slug in each.locations}
    if "lysosome-vacuole" in found:
        found -= {"lysosome", "vacuole"}
    return tuple(slug for slug in COMPARTMENTS if slug in found)


def merge_repeats(proteins: Iterable[LabelledProtein]) -> list[LabelledProtein]:
    """One protein for each sequence, the first, with the locations of all."""
    merged: dict[str, LabelledProtein] = {}
    for protein in proteins:
        first = merged.get(protein.sequence, protein)
        merged[protein.sequence] = replace(
            first, locations=most_specific(first.locations + protein.locations)
        )
    return list(merged.values())


def read_accessions(path: str | Path) -> set[str]:
    return {word.upper() for line in read_lines(path) for word in line.replace(",", " ").split()}


def without(proteins: Sequence[LabelledProtein], accessions: Collection[str]) -> list[LabelledProtein]:
    """Drops these accessions, their isoforms, and their sequences under any other name."""
    barred = {each.sequence for each in proteins if each.accession.upper().partition("-")[0] in accessions}
    barred |= {each.sequence for each in proteins if each.accession.upper() in accessions}
    return [protein for protein in proteins if protein.sequence not in barred]


def with_test(training: Iterable[LabelledProtein], test: Sequence[LabelledProtein]) -> list[LabelledProtein]:
    """Both sets as the partitions "train" and "test". A protein that is in both is only tested."""
    names = {name for protein in test for name in (protein.accession, protein.sequence)}
    others = [each for each in training if names.isdisjoint((each.accession, each.sequence))]
    return [replace(p, partition=name) for name, part in (("train", others), ("test", test)) for p in part]
