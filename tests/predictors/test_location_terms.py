import pytest

from loaders.ontology import Ontology
from locdb import demo_data
from predictors.compartments import COMPARTMENTS, Group
from predictors.location_terms import GO_TERMS, compartments_of_go, compartments_of_location, is_experimental


@pytest.fixture(scope="module")
def ontology():
    return Ontology.from_obo(demo_data.ONTOLOGY)


GO_NAMES = {
    "mitochondrial matrix": "mitochondrion",
    "nuclear speck": "nuclear-speckle",
    "Cajal body": "nucleus",
    "nucleosome": "chromatin",
    "nuclear pore": "nuclear-envelope",
    "cytosolic ribosome": "cytoplasm",
    "cytoplasmic microtubule": "cytoskeleton",
    "lysosomal membrane": "lysosome",
    "fungal-type vacuole": "vacuole",
    "chloroplast stroma": "plastid",
    "collagen-containing extracellular matrix": "extracellular",
    "integral component of plasma membrane": "cell-membrane",
    "outer membrane-bounded periplasmic space": "periplasm",
    **dict.fromkeys(("extracellular exosome", "blood microparticle", "early endosome", "autophagosome"), ""),
    **dict.fromkeys(("membrane", "host cell nucleus", "cilium", "cellular_component"), ""),
}


def test_go_terms_take_their_most_specific_compartment(ontology):
    ids = {ontology.name(term): term for term in ontology}
    assert {name: "|".join(compartments_of_go(ids[name], ontology)) for name in GO_NAMES} == GO_NAMES
    assert compartments_of_go("GO:9999999", ontology) == ()


def test_the_table_holds_current_terms_and_reaches_every_compartment(ontology):
    assert {ontology.resolve(term) for term in GO_TERMS} == set(GO_TERMS)
    for slug, compartment in COMPARTMENTS.items():
        group = Group.ANIMAL if slug == "lysosome-vacuole" else None
        assert compartments_of_go(compartment.go_id, ontology, group) == (slug,)
        assert compartments_of_location(compartment.name) == compartments_of_location(slug) == (slug,)


@pytest.mark.parametrize(
    ("text", "slug"),
    [
        ("Nucleus, nucleolus", "nucleolus"),
        ("Nucleus inner membrane", "nuclear-envelope"),
        ("Nucleus matrix", "nucleus"),
        ("Cytoplasm, cytoskeleton, spindle", "cytoskeleton"),
        ("Cytoplasm, perinuclear region", "cytoplasm"),
        ("Mitochondrion outer membrane", "mitochondrion"),
        ("Cell outer membrane", "outer-membrane"),
        ("Cell inner membrane", "cell-membrane"),
        ("Apical cell membrane", "cell-membrane"),
        ("Secreted, cell wall", "cell-wall"),
        ("Sarcoplasmic reticulum lumen", "endoplasmic-reticulum"),
        ("Cytoplasmic vesicle, secretory vesicle", ""),
        ("Secreted, extracellular exosome", ""),
        ("Endoplasmic reticulum-Golgi intermediate compartment", ""),
        ("Host cell membrane", ""),
        ("Membrane", ""),
    ],
)
def test_uniprot_names(text, slug):
    assert "|".join(compartments_of_location(text)) == slug


def test_the_kind_of_cell_limits_the_result():
    assert compartments_of_location("Secreted, cell wall", Group.PLANT) == ("extracellular",)
    assert compartments_of_location("Vacuole membrane", Group.ANIMAL) == ("lysosome-vacuole",)
    assert compartments_of_location("Chromosome", Group.DIDERM) == ()


def test_experimental_codes():
    codes = ["IDA", "HDA", "ECO:0000269", "IEA", "IBA", "TAS", "ECO:0000250", ""]
    assert list(filter(is_experimental, codes)) == codes[:3]
