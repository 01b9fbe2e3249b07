import pytest

from loaders.errors import InputError
from loaders.taxonomy import Taxon, Taxonomy


def test_a_lineage_runs_from_the_top_to_the_taxon():
    taxonomy = Taxonomy.bundled()
    lineage = taxonomy.lineage(9606)
    assert [taxonomy.name(taxon) for taxon in (lineage[1], *lineage[-2:])] == [
        "Eukaryota",
        "Homo",
        "Homo sapiens",
    ]
    assert (taxonomy.lineage(99999999), taxonomy.name(99999999)) == ((), "")


@pytest.mark.parametrize(
    ("organism", "taxon"),
    [
        ("homo  sapiens", 9606),
        ("Escherichia coli (strain XYZ)", 562),
        ("Escherichia coli phage XYZ", None),
        ("Bacillus notknown", None),
        ("environmental samples", None),
        ("", None),
    ],
)
def test_organisms_by_name(organism, taxon):
    assert Taxonomy.bundled().find(organism) == taxon


def test_a_new_strain_extends_a_copy():
    extended = Taxonomy.bundled().extended([Taxon(99999999, 562, "New"), Taxon(562, 1, "Misplaced")])
    assert extended.lineage(99999999) == (*Taxonomy.bundled().lineage(562), 99999999)
    assert 99999999 not in Taxonomy.bundled()


def test_a_damaged_table_is_refused(tmp_path):
    (tmp_path / "taxa").write_text("taxid\tparent\tscientific_name\n2\t1")
    with pytest.raises(InputError, match="taxa: a row is damaged"):
        Taxonomy.from_tsv(tmp_path / "taxa")
