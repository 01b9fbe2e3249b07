import pytest

from loaders.taxonomy import Taxonomy
from predictors.compartments import Group
from predictors.organisms import group_of

EXPECTED = {
    Group.ANIMAL: ["Homo sapiens", "Caenorhabditis elegans"],
    Group.FUNGUS: ["Saccharomyces cerevisiae", "Encephalitozoon"],
    Group.PLANT: ["Arabidopsis thaliana", "Chlamydomonas reinhardtii"],
    Group.PROTIST: [
        "Trypanosoma brucei",
        "Cryptosporidium parvum",
        "Phytophthora",
        "Tetrahymena",
        "Monosiga",
    ],
    Group.PLASTID_PROTIST: ["Plasmodium falciparum", "Toxoplasma", "Phaeodactylum", "Galdieria", "Emiliania"],
    Group.EUKARYOTE: ["Eukaryota", "Alveolata"],
    Group.DIDERM: ["Escherichia coli", "Veillonella", "Deinococcus", "Thermus", "Synechocystis", "Treponema"],
    Group.MONODERM: ["Bacillus subtilis", "Streptomyces", "Mycoplasmoides", "Clostridium", "Dehalococcoides"],
    Group.BACTERIUM: ["Bacteria", "Mycobacterium tuberculosis", "Corynebacterium"],
    Group.ARCHAEON: ["Halobacterium salinarum"],
    Group.VIRUS: ["Orthopoxvirus"],
}


@pytest.mark.parametrize(("group", "names"), EXPECTED.items())
def test_kinds_of_cell(group, names):
    taxonomy = Taxonomy.bundled()
    assert {name: group_of(taxonomy.lineage(taxonomy.find(name))) for name in names} == dict.fromkeys(
        names, group
    )


@pytest.mark.parametrize("taxon", [99999999, 131567, 1, None])
def test_a_taxon_that_says_nothing_has_no_group(taxon):
    assert group_of(Taxonomy.bundled().lineage(taxon)) is None
