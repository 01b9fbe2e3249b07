"""The shipped default model on textbook proteins, through the one path that every interface takes."""

import pickle

import numpy as np
import pytest
from msgspec.structs import replace

from loaders.errors import LocdbError
from loaders.fasta import parse_fasta
from loaders.proteins import read_proteins
from locdb import demo_data
from predictors.compartments import SUBNUCLEAR
from predictors.pipeline import Predictor
from predictors.profile import blosum62, like_ours, summarise
from predictors.sequences import encode

# Escherichia coli's outer-membrane protein X, P0A917.
OMPX = (
    "MKKIACLSALAAVLAFTAGTSVAATSTVTGGYAQSDAQGQMNKMGGFNLKYRYEEDNSPLGVIGSFTYTEKSRTASSGDYNKNQYYGITA"
    "GPAYRINDWASIYGVVGVGYGKFQTTEYPTYKHDTSDYGFSYGAGLQFNPMENVALDFSYEQSRIRSVDVGTWIAGVGYRF"
)


@pytest.fixture(scope="module")
def human():
    return {record.gene: record for record in read_proteins(demo_data.PROTEINS)}


@pytest.fixture(scope="module")
def predictor(small_reference):
    return Predictor(reference=small_reference)


def answers(predictor, records, taxon=None):
    return [prediction for _, prediction in predictor.predict(records, taxon)]


def test_textbook_proteins_are_placed_with_no_reference_at_all(human):
    made = answers(Predictor("sequence"), [human[gene] for gene in ("TP53", "INS", "EGFR")])
    assert [each.calls[0].compartment for each in made] == ["nucleus", "extracellular", "cell-membrane"]
    assert {each.basis for each in made} == {"sequence"}
    assert made[2].evidence.membrane_probability > 0.5 > made[0].evidence.membrane_probability
    assert "first 240 and last 142" in made[2].notes[0]


def test_a_prediction_is_consistent_and_the_same_in_any_batch(predictor, human):
    records = list(human.values())[:30]
    made = answers(predictor, records)
    assert answers(predictor, records[7:8]) == made[7:8]
    assert answers(pickle.loads(pickle.dumps(predictor)), records[::-3]) == made[::-3]
    for each in made:
        assert each.calls[0].probability == max(each.probabilities.values())
        assert bool(each.subnuclear_calls) == any(call.compartment == "nucleus" for call in each.calls)
        assert all(each.probabilities[slug] <= each.probabilities["nucleus"] for slug in SUBNUCLEAR)
        assert all(0 < call.expected_accuracy < 1 for call in each.calls + each.subnuclear_calls)
        assert "plastid" not in each.probabilities


def test_an_own_entry_is_the_basis_unless_the_regime_hides_it(predictor, small_reference, human):
    record = replace(human["TP53"], sequence=small_reference.sequence(0).decode())
    [seen], [hidden] = (
        answers(p, [record]) for p in (predictor, Predictor("fused", small_reference, regime="unannotated"))
    )
    assert seen.basis == "own-entry" != hidden.basis
    assert {each.term for each in seen.evidence.terms} >= set(small_reference.terms(0))
    assert all(each.identity < 0.9 for each in hidden.evidence.homologs)


def test_the_lineage_chooses_the_compartments(predictor):
    records = list(
        parse_fasta("".join(f">p OX={taxon}\n{OMPX}\n" for taxon in (83333, 224308, 10239)), "text")
    )
    diderm, monoderm, virus = answers(predictor, records)
    assert diderm.calls[0].compartment == "outer-membrane"
    assert set(monoderm.probabilities) == {"cytoplasm", "cell-membrane", "cell-wall", "extracellular"}
    assert (virus.status, virus.calls) == ("virus-not-covered", ())
    with pytest.raises(LocdbError, match="taxon 999999999"):
        answers(predictor, records, taxon=999_999_999)


def test_with_no_organism_the_kind_of_cell_is_inferred_and_told(predictor, small_reference, human):
    records = list(parse_fasta(f">a\n{OMPX}\n>b\n{human['TP53'].sequence}\n", "text"))
    bacterial, nuclear = answers(predictor, records)
    assert "nucleus" not in bacterial.probabilities and "taken for a prokaryote" in bacterial.notes[0]
    assert nuclear.calls[0].compartment == "nucleus" and "taken for a eukaryote" in nuclear.notes[-1]
    assert answers(Predictor("locsvmpsi", small_reference), records)[0].status == "eukaryotes-only"


def test_every_record_gets_a_row_and_known_ones_need_no_work(small_reference, tmp_path, monkeypatch):
    records = list(parse_fasta(f">a\n{OMPX}\n>dna\n{'ACGT' * 9}\n>a\n{OMPX}\n>empty\n", "text"))
    cached = Predictor("fused", small_reference, cache=tmp_path)
    assert cached.recall(records, 83333)[0] is None
    made = answers(cached, records, 83333)
    assert [each.status for each in made] == ["ok", "nucleotide", "ok", "empty"]
    monkeypatch.setenv("PATH", "")
    assert cached.recall(records, 83333) == answers(cached, records, 83333) == made
    assert cached.recall(records, 9606)[0] is None


def test_a_given_profile_replaces_the_searchs_on_the_scale_of_ours(small_reference, human):
    record, plain = human["TP53"], Predictor("locsvmpsi", small_reference)
    scores = blosum62()[encode(record.sequence)]
    given = Predictor("locsvmpsi", small_reference, pssms={record.sequence: scores})
    other = Predictor("locsvmpsi", small_reference, pssms={record.sequence: -scores})
    assert answers(given, [record])[0].probabilities != answers(other, [record])[0].probabilities
    assert answers(given, [human["INS"]]) == answers(plain, [human["INS"]])
    residues = encode(record.sequence)
    alone = summarise(residues, scores)
    assert np.allclose(like_ours(residues, alone), alone, atol=0.06)
