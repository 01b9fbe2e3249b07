import gzip

import pytest

from loaders.errors import InputError
from loaders.records import ProteinRecord
from predictors.compartments import Group
from predictors.training.labels import (
    CLASS_SETS,
    LabelledProtein,
    merge_repeats,
    restrict,
    with_test,
    without,
)
from predictors.training.published import protein_atlas, published_set
from predictors.training.sources import LabelReader
from predictors.training.wordings import parse_locations
from tests import families

A, B, C = (families.made_up(seed, length=30) for seed in range(3))


def write(path, text):
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(gzip.compress(text.encode()) if path.suffix == ".gz" else text.encode())
    return path


@pytest.mark.parametrize(
    ("cell", "slugs"),
    [
        ("plasma_membrane", "cell-membrane"),
        ("Cell.membrane", "cell-membrane"),
        ("Cytoplasmic,CytoplasmicMembrane", "cytoplasm cell-membrane"),
        ("Lysosome/Vacuole", "lysosome-vacuole"),
        ("Nucleus/Cytoplasm", "nucleus cytoplasm"),
        ("nucleus and ER", "nucleus endoplasmic-reticulum"),
        ("Nuclear Speckle|PML body; GO:0005730", "nuclear-speckle pml-body nucleolus"),
        ("Plastid, chloroplast stroma. Secreted.", "plastid extracellular"),
        ("Cell projection, cilium membrane", "cell-membrane"),
    ],
)
def test_wordings(cell, slugs):
    assert parse_locations(cell) == (set(slugs.split()), [])


@pytest.mark.parametrize(
    "text",
    [
        f"accession\tlocations\tsequence\ttaxon\nP1\tnucleus|cytoplasm\t{A}\t9606\nP2\textracellular\t{B}\t\n",
        f"\ufeffMy proteins\r\n\r\nSequence;ID;Localisation;Kingdom\r\n"
        f"{A.lower()}*;P1;Cytoplasmic, Nuclear;Metazoa\r\n"
        f";;;\r\n{B};P2;Secreted;\r\n",
        f"Entry\tLocation\tSequence\tGroup\nP1\tNucleus\t{A}\tanimal\nP1\tCytosol\t{A}\tanimal\nP2\tSecreted\t{B}\t\n",
    ],
)
def test_a_table_as_people_save_it(tmp_path, text):
    assert merge_repeats(LabelReader().read([write(tmp_path / "labels.csv", text)])) == [
        LabelledProtein("P1", A, ("cytoplasm", "nucleus"), Group.ANIMAL),
        LabelledProtein("P2", B, ("extracellular",)),
    ]


def test_what_is_left_out_is_counted(tmp_path):
    reader = LabelReader()
    text = f"id,location,sequence\nP1,nuclues,{A}\nP2,nucleus,ACGTACGTACGTACGT\nP3,nucleus,{B}\n"
    assert [each.accession for each in reader.read([write(tmp_path / "labels.csv", text)])] == ["P3"]
    assert reader.skipped == {
        "labels 'nuclues', which is no compartment of ours": 1,
        "proteins with no location": 1,
        "proteins whose sequence is nucleotide": 1,
    }


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"id,sequence\nP1,{A}\n", "no column is named 'locations'"),
        ("id,location\nP1,nucleus\n", "1 proteins whose sequence is empty"),
        (f"location,sequence,taxon\nnucleus,{A},human\n", "line 2: the taxon 'human' is not a number"),
        (f">P1\n{A}\n", "no location from an experiment"),
    ],
)
def test_bad_files_name_the_cause(tmp_path, text, cause):
    with pytest.raises(InputError, match=f"labels.txt: .*{cause}"):
        LabelReader().read([write(tmp_path / "labels.txt", text)])


def test_uniprot_and_gaf_give_experimental_labels_unless_asked(tmp_path, tmp_path_factory):
    reference = families.reference(tmp_path_factory)
    comment = "SUBCELLULAR LOCATION: Nucleus {ECO:0000269|PubMed:1}. Cytoplasm {ECO:0000250}."
    rows = f"Entry\tSubcellular location [CC]\tSequence\nP00001\t{comment}\t{A}\nP00002\t\t{B}\n"
    annotations = [("", "GO:0005739", "IDA"), ("NOT", "GO:0005634", "IDA"), ("", "GO:0005777", "IEA")]
    lines = (
        "\t".join(["UniProtKB", "P00002", "G", q, go, "PMID:1", code, *[""] * 10])
        for q, go, code in annotations
    )
    files = [write(tmp_path / "uniprot.tsv", rows)], [write(tmp_path / "go.gaf", "\n".join(lines))]
    assert [each.locations for each in LabelReader(reference).read(*files)] == [
        ("nucleus",),
        ("mitochondrion",),
    ]
    assert [each.locations for each in LabelReader(reference, experimental_only=False).read(*files)] == [
        ("cytoplasm", "nucleus"), ("mitochondrion", "peroxisome"),
    ]  # fmt: skip


def test_classes_take_in_their_parts_and_the_organism_splits_lysosome_from_vacuole():
    proteins = [
        LabelledProtein("P1", A, ("nucleolus", "chromatin")),
        *(
            LabelledProtein("P2", B, ("lysosome-vacuole",), g)
            for g in (Group.ANIMAL, Group.FUNGUS, Group.PROTIST)
        ),
    ]
    assert [p.locations for p in restrict(proteins, CLASS_SETS["twelve"])] == [
        ("nucleus",),
        ("lysosome",),
        ("vacuole",),
    ]


def test_excluded_and_tested_proteins_are_not_trained_on_under_another_name():
    proteins = [
        LabelledProtein(*row, ("nucleus",)) for row in (("P1", A), ("alias", A), ("P1-2", B), ("P3", C))
    ]
    assert without(proteins, {"P1"}) == proteins[3:]
    assert [(p.accession, p.partition) for p in with_test(proteins[1:3], proteins[:1])] == [
        ("P1-2", "train"), ("P1", "test"),
    ]  # fmt: skip


def test_published_sets_drop_reserved_proteins(tmp_path):
    write(tmp_path / "labelled" / "reserved.txt", "P1\n")
    write(tmp_path / "labelled" / "set.tsv.gz", f"accession\tlocations\tsequence\nP1\tER\t{A}\nP2\tER\t{B}\n")
    atlas = (
        "Gene.name\tReliability\tMain.location\nG1\tEnhanced\tNucleoli\nG2\tSupported\tNucleoli;Vesicles\n"
    )
    write(tmp_path / "labelled" / "hpa-v21.tsv.gz", atlas + "G3\tUncertain\tCytosol\n")
    human = [ProteinRecord(accession=f"P{n}", gene=f"G{n}", sequence=s) for n, s in enumerate((A, B, C), 1)]
    assert [each.accession for each in published_set(tmp_path, "set")] == ["P2"]
    assert protein_atlas(tmp_path, human) == [LabelledProtein("P2", B, ("nucleolus",), Group.ANIMAL)]
