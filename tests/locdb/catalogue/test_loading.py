from collections import Counter

import pytest
from django.db.models import Sum

from loaders.errors import LocdbError
from locdb.catalogue.loading import delete_build, load_build, verify_rows
from locdb.catalogue.models import Build, GoTerm, Identifier, Placement, Protein, ProteinDetail, Taxon, Word
from locdb.exports import PROTEIN_COLUMNS, flat_row
from predictors.compartments import COMPARTMENTS
from tests import sample


def load(*pairs, accessions=None):
    accessions = accessions or [record.accession for record, _ in pairs]
    return load_build(Build(proteome="new"), pairs, accessions, sample.ontology())


def test_rows_say_what_the_downloads_say(release):
    for proteome, pairs in sample.entries().items():
        for record, prediction in pairs:
            protein = release.proteins().get(proteome=proteome, accession=record.accession)
            assert (protein.detail.record, protein.detail.prediction) == (record, prediction)
            stored = vars(protein) | {"taxon": protein.taxon_id}
            stored |= {f"p_{slug}": p for slug, p in zip(COMPARTMENTS, protein.probabilities, strict=True)}
            row = flat_row(record, prediction, proteome=proteome)
            names = set(PROTEIN_COLUMNS) - {"curated_locations", "experimental_locations"}
            assert {name: stored[name] for name in names} == {name: row[name] for name in names}


def test_ids_follow_accessions_within_a_build(release):
    accessions = release.proteins().filter(proteome=sample.HUMAN).order_by("pk").values_list("accession")
    assert list(accessions) == sorted(accessions)


def test_channels_stay_apart_and_parents_take_in_their_children(release):
    def placements(accession):
        rows = Placement.objects.filter(protein__accession=accession)
        return {row.compartment: (row.reliability_index, row.curated, row.experimental) for row in rows}

    assert placements("P04040") == {"cytoplasm": (3, False, False), "peroxisome": (0, True, True)}
    assert placements("P60709") == {"cytoplasm": (9, True, True), "cytoskeleton": (9, True, True)}
    assert placements("P02545") == {"nucleus": (7, True, False), "nuclear-lamina": (8, True, False)}


def test_counts_equal_the_rows(release):
    counted = release.counts.values_list("compartment", "reliability_index").annotate(n=Sum("proteins"))
    expected = Counter(Placement.objects.values_list("compartment", "reliability_index"))
    expected.update(("", protein.reliability_index or 0) for protein in release.proteins())
    assert {(slug, index): n for slug, index, n in counted} == expected


def test_names_and_vocabularies(release):
    keys = set(Identifier.objects.filter(protein__accession="P04637").values_list("key", flat=True))
    assert keys > {
        "P04637",
        "Q15086",
        "P53_HUMAN",
        "TP53",
        "P53",
        "NP_000537",
        "NP_000537.3",
        "ENSG00000141510",
    }
    assert GoTerm.objects.get(pk=5730).name == "nucleolus"
    assert Word.objects.filter(word__in=["fibrillarin", "nucleolus"]).count() == 2
    assert release.proteins().filter(taxon__lineage__contains=[2759]).count() == 28


def test_any_text_survives(db):
    odd = "a\t\"b\"\\ {c},\n'd' NULL é"
    record, prediction = sample.entry(sample.HUMAN, "X1", name=odd + "x" * 5000, notes=(odd, "NULL", ""))
    protein = load((record, prediction)).protein_set.get()
    assert (protein.name, protein.notes, protein.detail.record) == (record.name, [odd, "NULL", ""], record)


def test_an_unknown_strain_goes_under_its_species(db):
    load(sample.entry(sample.E_COLI, "X1", taxon=999999999, organism="Escherichia coli strain Q"))
    assert Taxon.objects.get(pk=999999999).lineage[-2:] == [562, 999999999]


def test_a_short_load_leaves_nothing(db):
    with pytest.raises(LocdbError, match="no prediction"):
        load(sample.entry(sample.HUMAN, "X1"), accessions=["X1", "X2"])
    assert not Build.objects.filter(proteome="new").exists()


def test_lost_rows_are_noticed(db):
    build = load(sample.entry(sample.HUMAN, "X1"))
    ProteinDetail.objects.filter(protein__build=build).delete()
    with pytest.raises(LocdbError, match="does not hold"):
        verify_rows(build)


def test_deleting_a_build_takes_all_its_rows_and_no_others(db):
    def sizes():
        return [model.objects.count() for model in (Protein, ProteinDetail, Placement, Identifier)]

    before = sizes()
    delete_build(load(*sample.entries()[sample.HUMAN]))
    assert sizes() == before
