"""The compartment vocabulary, and which compartments each kind of organism has."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum


@dataclass(frozen=True)
class Compartment:
    slug: str
    name: str
    go_id: str
    sl_id: str
    parent: str | None = None


COMPARTMENTS = {
    c.slug: c
    for c in (
        Compartment("nucleus", "Nucleus", "GO:0005634", "SL-0191"),
        Compartment("nucleolus", "Nucleolus", "GO:0005730", "SL-0188", "nucleus"),
        Compartment("nucleoplasm", "Nucleoplasm", "GO:0005654", "SL-0190", "nucleus"),
        Compartment("chromatin", "Chromatin", "GO:0000785", "SL-0468", "nucleus"),
        Compartment("nuclear-speckle", "Nuclear speckle", "GO:0016607", "SL-0186", "nucleus"),
        Compartment("pml-body", "PML body", "GO:0016605", "SL-0465", "nucleus"),
        Compartment("nuclear-lamina", "Nuclear lamina", "GO:0005652", "SL-0180", "nucleus"),
        Compartment("nuclear-envelope", "Nuclear envelope", "GO:0005635", "SL-0178", "nucleus"),
        Compartment("cytoplasm", "Cytoplasm", "GO:0005737", "SL-0086"),
        Compartment("cytoskeleton", "Cytoskeleton", "GO:0005856", "SL-0090", "cytoplasm"),
        Compartment("extracellular", "Extracellular", "GO:0005576", "SL-0243"),
        Compartment("cell-membrane", "Cell membrane", "GO:0005886", "SL-0039"),
        Compartment("mitochondrion", "Mitochondrion", "GO:0005739", "SL-0173"),
        Compartment("plastid", "Plastid", "GO:0009536", "SL-0209"),
        Compartment("endoplasmic-reticulum", "Endoplasmic reticulum", "GO:0005783", "SL-0095"),
        Compartment("golgi-apparatus", "Golgi apparatus", "GO:0005794", "SL-0132"),
        Compartment("peroxisome", "Peroxisome", "GO:0005777", "SL-0204"),
        Compartment("lysosome-vacuole", "Lysosome or vacuole", "GO:0005773", "SL-0272"),
        Compartment("lysosome", "Lysosome", "GO:0005764", "SL-0158", "lysosome-vacuole"),
        Compartment("vacuole", "Vacuole", "GO:0005773", "SL-0272", "lysosome-vacuole"),
        Compartment("periplasm", "Periplasm", "GO:0042597", "SL-0200"),
        Compartment("outer-membrane", "Outer membrane", "GO:0009279", "SL-0040"),
        Compartment("cell-wall", "Cell wall", "GO:0005618", "SL-0041"),
    )
}

SUBNUCLEAR = tuple(slug for slug, c in COMPARTMENTS.items() if c.parent == "nucleus")
PROKARYOTIC = ("cytoplasm", "cell-membrane", "periplasm", "outer-membrane", "cell-wall", "extracellular")
EUKARYOTIC = tuple(slug for slug in COMPARTMENTS if slug not in ("periplasm", "outer-membrane", "cell-wall"))


def with_parents(slugs: Iterable[str]) -> set[str]:
    """The compartments and those that contain them."""
    return {each for slug in slugs for each in (slug, COMPARTMENTS[slug].parent) if each}


def with_children(slug: str) -> set[str]:
    """The compartment and those that it contains."""
    return {slug} | {c.slug for c in COMPARTMENTS.values() if c.parent == slug}


class Group(StrEnum):
    """A kind of cell: all that a prediction knows of the organism."""

    ANIMAL = "animal"
    FUNGUS = "fungus"
    PLANT = "plant"
    PROTIST = "protist"
    PLASTID_PROTIST = "plastid-protist"  # algae outside the green plants, and apicomplexans
    EUKARYOTE = "eukaryote"  # of unknown lineage
    DIDERM = "diderm"
    MONODERM = "monoderm"
    BACTERIUM = "bacterium"  # of unknown lineage, or with both a thick wall and an outer membrane
    ARCHAEON = "archaeon"
    VIRUS = "virus"

    @property
    def is_prokaryote(self) -> bool:
        return self in (Group.DIDERM, Group.MONODERM, Group.BACTERIUM, Group.ARCHAEON)

    @property
    def is_eukaryote(self) -> bool:
        return not self.is_prokaryote and self is not Group.VIRUS

    @property
    def compartments(self) -> tuple[str, ...]:
        """The compartments that such a cell can have."""
        return _POSSIBLE[self]

    @property
    def lytic_compartment(self) -> str | None:
        """What `lysosome-vacuole` is in such a cell, if it can have only one of the two."""
        kinds = {"lysosome", "vacuole"}.intersection(self.compartments)
        return kinds.pop() if len(kinds) == 1 else None


def _without(slugs: tuple[str, ...], *absent: str) -> tuple[str, ...]:
    return tuple(slug for slug in slugs if slug not in absent)


_POSSIBLE = {
    Group.ANIMAL: _without(EUKARYOTIC, "plastid", "vacuole"),
    Group.FUNGUS: _without(EUKARYOTIC, "plastid", "lysosome", "pml-body", "nuclear-lamina"),
    Group.PLANT: _without(EUKARYOTIC, "lysosome", "pml-body"),
    Group.PROTIST: _without(EUKARYOTIC, "plastid", "pml-body"),
    Group.PLASTID_PROTIST: _without(EUKARYOTIC, "pml-body"),
    Group.EUKARYOTE: EUKARYOTIC,
    Group.DIDERM: _without(PROKARYOTIC, "cell-wall"),
    Group.MONODERM: _without(PROKARYOTIC, "periplasm", "outer-membrane"),
    Group.BACTERIUM: PROKARYOTIC,
    Group.ARCHAEON: _without(PROKARYOTIC, "periplasm", "outer-membrane"),
    Group.VIRUS: (),
}
