"""The one table from GO terms and UniProt's location names to our compartments.

A term gives its most specific compartment; parents then come from the vocabulary, never from GO's paths.
"""

import re
from collections.abc import Iterable
from functools import lru_cache

from loaders.ontology import Ontology
from predictors.compartments import COMPARTMENTS, Group

# The lowest of a term's ancestors in this table decide. None marks a branch that is in no compartment.
GO_TERMS: dict[str, str | None] = {
    **{compartment.go_id: slug for slug, compartment in COMPARTMENTS.items()},
    "GO:0005773": "vacuole",
    "GO:0016604": "nucleus",  # nuclear body: GO puts every one in the nucleoplasm
    "GO:0000775": "chromatin",  # centromeric region
    "GO:0000781": "chromatin",  # telomeric region
    "GO:0000776": None,  # kinetochore, much of which gathers from the cytoplasm in mitosis
    "GO:0031012": "extracellular",  # extracellular matrix
    "GO:0009289": "extracellular",  # pilus
    "GO:0009420": "extracellular",  # bacterial flagellum filament
    "GO:0009424": "extracellular",  # bacterial flagellum hook
    "GO:0042603": "extracellular",  # capsule
    "GO:0030115": "cell-wall",  # S-layer
    # Vesicles outside the cell carry samples of its inside, so their cargo is not secreted protein.
    "GO:0043230": None,  # extracellular organelle, exosomes among them
    "GO:0072562": None,  # blood microparticle
    "GO:0005776": None,  # autophagosome, a vacuole to GO
    "GO:0044754": "lysosome",  # autolysosome
    "GO:0000407": None,  # phagophore assembly site
    "GO:0030075": None,  # bacterial thylakoid
    "GO:0031676": None,  # its membrane, which GO counts as plasma membrane
    "GO:0031979": None,  # its lumen
    "GO:0042716": None,  # bacterial chromatophore
}
# GO puts organelles in the cytoplasm. For us the cytoplasm is what lies between them.
_ENCLOSED = ("GO:0043227", "GO:0016020")  # membrane-bounded organelle, membrane

# The first pattern that matches the start of a location's full name decides.
UNIPROT_NAMES = {
    "host |target cell": None,
    "(nucleus, )?nucleolus": "nucleolus",
    "(nucleus, )?nucleoplasm": "nucleoplasm",
    "(nucleus, )?pml body": "pml-body",
    "nucleus speckle": "nuclear-speckle",
    "nucleus lamina": "nuclear-lamina",
    "nucleus (envelope|(inner |outer |inter)?membrane)|nucleus, nuclear pore": "nuclear-envelope",
    "nucleus": "nucleus",
    ".*kinetochore": None,
    "chromosome": "chromatin",
    "(cytoplasm, )?cytoskeleton": "cytoskeleton",
    r"cytoplasm\b|cytosol|inflammasome|dynein axonemal particle|carboxysome": "cytoplasm",
    "secreted, extracellular exosome": None,
    "(secreted, )?(primary |secondary )?cell wall|spore wall": "cell-wall",
    "secreted|extracellular( space| matrix|$)|fimbrium|bacterial flagellum (filament|hook)": "extracellular",
    "zona pellucida|synaptic cleft": "extracellular",
    "cell outer membrane": "outer-membrane",
    r"(\w+ )?cell membrane|cell inner membrane|plasma membrane|cell projection, .* membrane": "cell-membrane",
    "membrane, (caveola|(clathrin-)?coated pit)|(bud|myelin|tegument) membrane": "cell-membrane",
    r"(postsynaptic density|presynaptic active zone|photoreceptor \w+ segment) membrane": "cell-membrane",
    "mitochondrion": "mitochondrion",
    "plastid|chloroplast": "plastid",
    "endoplasmic reticulum-golgi": None,
    "(rough |smooth )?(endo|sarco)plasmic reticulum|microsome": "endoplasmic-reticulum",
    "golgi": "golgi-apparatus",
    "peroxisome|glyoxysome|glycosome": "peroxisome",
    "lysosome/vacuole": "lysosome-vacuole",
    "(auto)?lysosome|cytolytic granule": "lysosome",
    "(lytic |protein storage |contractile )?vacuole": "vacuole",
    "periplasm": "periplasm",
}

# What stands for a compartment in a cell that lacks it, besides its parent.
_STAND_INS = {"cell-wall": "extracellular", "periplasm": "extracellular"}

_EXPERIMENTAL_GO = {"EXP", "IDA", "IPI", "IMP", "IGI", "IEP", "HTP", "HDA", "HMP", "HGI", "HEP"}
_EXPERIMENTAL_ECO = {f"ECO:{n:07}" for n in (269, 314, 353, 315, 316, 270, 6056, 7005, 7001, 7003, 7007)}


def is_experimental(code: str) -> bool:
    """Whether a GO evidence code or an ECO id stands for an experiment."""
    return code.upper() in _EXPERIMENTAL_GO or code.upper() in _EXPERIMENTAL_ECO


@lru_cache(maxsize=100_000)
def compartments_of_go(term: str, ontology: Ontology, group: Group | None = None) -> tuple[str, ...]:
    """The most specific compartments of a GO term; with `group`, as that kind of cell has them."""
    ancestors = ontology.ancestors(term)
    listed = ancestors & GO_TERMS.keys()
    lowest = listed.difference(*(ontology.ancestors(each) - {each} for each in listed))
    slugs = {slug for each in lowest if (slug := GO_TERMS[each])}
    if not ancestors.isdisjoint(_ENCLOSED) or any(GO_TERMS[each] is None for each in lowest):
        slugs.discard("cytoplasm")
    return _most_specific(slugs, group)


@lru_cache(maxsize=10_000)
def compartments_of_location(text: str, group: Group | None = None) -> tuple[str, ...]:
    """The compartment of one UniProt location, such as "Nucleus, nucleolus", or of one of our own names."""
    name = " ".join(text.casefold().split()).rstrip(".")
    own = (slug for slug, c in COMPARTMENTS.items() if name in (slug, c.name.casefold()))
    matching = (slug for pattern, slug in UNIPROT_NAMES.items() if re.match(pattern, name))
    slug = next(own, None) or next(matching, None)
    return _most_specific([slug] if slug else [], group)


def _most_specific(slugs: Iterable[str], group: Group | None) -> tuple[str, ...]:
    found = {_as_in(group, slug) if group else slug for slug in slugs}
    parents = {COMPARTMENTS[slug].parent for slug in found if slug}
    return tuple(slug for slug in COMPARTMENTS if slug in found - parents)


def _as_in(group: Group, slug: str) -> str | None:
    """An animal's vacuole is a `lysosome-vacuole`, and a plant's cell wall is `extracellular`."""
    stand_in = _STAND_INS.get(slug) if group.is_eukaryote else None
    return next((s for s in (slug, COMPARTMENTS[slug].parent, stand_in) if s in group.compartments), None)
