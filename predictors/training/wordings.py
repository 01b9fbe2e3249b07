"""The names that labelled sets give to compartments and organisms, beyond UniProt's and ours."""

import re

from loaders.tables import heading_key
from predictors.compartments import COMPARTMENTS, Group
from predictors.location_terms import compartments_of_location

_NAMES = {
    "nucleus": "nuclear, nuclear matrix, nuclear bodies, cajal body, nuclear stress bodies, perinucleolar",
    "nucleolus": "nucleolar, nucleoli, nucleoli fibrillar center, nucleoli rim",
    "chromatin": "mitotic chromosome",
    "nuclear-speckle": "speckle, speckles, nuclear speckles, nuclear speck",
    "pml-body": "pml bodies",
    "nuclear-lamina": "lamina",
    "nuclear-envelope": "nuclear membrane, nuclear pore, nuclear pore complex",
    "cytoplasm": "cytoplasmic, cytosolic, cytoplasmic bodies",
    "cytoskeleton": "cytoskeletal, actin cytoskeleton, actin filaments, intermediate filaments, microtubule, "
    "microtubules, microtubule ends, centrosome, centriole, centriolar satellite, mitotic spindle",
    "cell-membrane": "plasma membrane, cytoplasmic membrane, inner membrane",
    "mitochondrion": "mitochondria, mitochondrial",
    "endoplasmic-reticulum": "er",
    "peroxisome": "peroxisomal, peroxisomes",
    "lysosome-vacuole": "lysosome/vacuole",
    "lysosome": "lysosomal",
    "vacuole": "vacuolar",
}
COMPARTMENT_WORDS = {
    heading_key(name): slug
    for slug, compartment in COMPARTMENTS.items()
    for name in (slug, compartment.name, compartment.go_id, *_NAMES.get(slug, slug).split(", "))
}
GROUP_WORDS = {heading_key(group): group for group in Group} | {
    word: group
    for group, words in {
        Group.ANIMAL: "metazoa animalia animals",
        Group.FUNGUS: "fungi",
        Group.PLANT: "viridiplantae plantae plants",
        Group.EUKARYOTE: "eukaryota other",
        Group.DIDERM: "negative gramneg gramnegative",
        Group.MONODERM: "positive grampos grampositive",
        Group.BACTERIUM: "bacteria",
        Group.ARCHAEON: "archaea",
    }.items()
    for word in words.split()
}


def parse_locations(cell: str) -> tuple[set[str], list[str]]:
    """The compartments that a cell names, and the names in it that are of none."""
    found, unknown = set(), []
    for name in filter(None, map(str.strip, re.split(r"[|;\n]|\.\s", cell))):
        if slug := COMPARTMENT_WORDS.get(heading_key(name)):
            found.add(slug)
            continue
        # A comma separates locations, and also the parts of one, as in "Plastid, chloroplast stroma".
        parts = re.split(r"[,/+&]| and ", name)
        slugs = {slug for part in (parts if len(parts) > 1 else ()) for slug in parse_locations(part)[0]}
        slugs = slugs or set(compartments_of_location(name.replace("_", " ")))
        found |= slugs
        unknown += [] if slugs else [name]
    return found, unknown
