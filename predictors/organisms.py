"""From an organism's lineage to its kind of cell."""

from collections.abc import Sequence

from predictors.compartments import Group

# By NCBI taxon id. The lowest clade of a lineage that is listed here decides.
CLADES = {
    10239: Group.VIRUS,  # Viruses
    2157: Group.ARCHAEON,  # Archaea
    # Two membranes are the rule among bacteria.
    2: Group.DIDERM,  # Bacteria
    2323: Group.BACTERIUM,  # Bacteria incertae sedis
    48479: Group.BACTERIUM,  # environmental samples
    49928: Group.BACTERIUM,  # unclassified Bacteria
    1783272: Group.BACTERIUM,  # Terrabacteria, which hold both kinds
    1239: Group.MONODERM,  # Bacillota
    201174: Group.MONODERM,  # Actinomycetota
    544448: Group.MONODERM,  # Mycoplasmatota: they stain Gram-negative, having no wall, but have one membrane
    200795: Group.MONODERM,  # Chloroflexota
    3027942: Group.MONODERM,  # Thermomicrobiota
    1783273: Group.MONODERM,  # Patescibacteria
    95818: Group.MONODERM,  # Saccharibacteria
    221235: Group.MONODERM,  # Absconditabacteria
    909932: Group.DIDERM,  # Negativicutes, Bacillota with an outer membrane
    53433: Group.DIDERM,  # Halanaerobiales, likewise
    1676648: Group.DIDERM,  # Limnochordia, likewise
    1297: Group.DIDERM,  # Deinococcota: Deinococcus stains Gram-positive, but has an outer membrane
    1798711: Group.DIDERM,  # Cyanobacteriota and Melainabacteria
    1117: Group.DIDERM,  # Cyanobacteriota
    67819: Group.DIDERM,  # Armatimonadota
    2109258: Group.DIDERM,  # Abditibacteriota
    # Mycobacteria and their kin have both a thick wall and an outer membrane, of mycolic acids.
    85007: Group.BACTERIUM,  # Mycobacteriales (Corynebacteriales)
    2759: Group.PROTIST,  # Eukaryota
    42452: Group.EUKARYOTE,  # unclassified eukaryotes
    61964: Group.EUKARYOTE,  # environmental samples
    33208: Group.ANIMAL,  # Metazoa
    4751: Group.FUNGUS,  # Fungi
    33090: Group.PLANT,  # Viridiplantae
    2763: Group.PLASTID_PROTIST,  # Rhodophyta
    38254: Group.PLASTID_PROTIST,  # Glaucocystophyceae
    3027: Group.PLASTID_PROTIST,  # Cryptophyceae
    2830: Group.PLASTID_PROTIST,  # Haptophyta
    2696291: Group.PLASTID_PROTIST,  # Ochrophyta: diatoms and brown algae, but not oomycetes
    2864: Group.PLASTID_PROTIST,  # Dinophyceae
    2497438: Group.PLASTID_PROTIST,  # Perkinsozoa, with a relic plastid
    877183: Group.PLASTID_PROTIST,  # Colpodellida, with Chromera and Vitrella
    5794: Group.PLASTID_PROTIST,  # Apicomplexa
    35082: Group.PROTIST,  # Cryptosporidiidae, which lost the apicoplast
    35086: Group.PROTIST,  # Gregarinasina, most of which did too
    3035: Group.PLASTID_PROTIST,  # Euglenida
    29197: Group.PLASTID_PROTIST,  # Chlorarachniophyceae
    39716: Group.PLASTID_PROTIST,  # Paulinella
}

# A lineage that ends at one of these clades does not say which of its kinds is meant.
_MIXED = {
    2: Group.BACTERIUM,
    # Eukaryota, Opisthokonta, Sar, Alveolata, Stramenopiles, Rhizaria, Discoba, Euglenozoa
    **dict.fromkeys((2759, 33154, 2698737, 33630, 33634, 543769, 2611352, 33682), Group.EUKARYOTE),
}


def group_of(lineage: Sequence[int]) -> Group | None:
    """The kind of cell for `Taxonomy.lineage(taxon)`, or None if the lineage is empty or says nothing."""
    if lineage and lineage[-1] in _MIXED:
        return _MIXED[lineage[-1]]
    return next((CLADES[taxon] for taxon in reversed(lineage) if taxon in CLADES), None)
