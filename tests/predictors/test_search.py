"""The reference, the search and the regimes, on the real MMseqs2."""

import json
import pickle
import random

import numpy as np
import pytest

from loaders.errors import InputError, LocdbError
from loaders.records import ProteinRecord
from predictors import mmseqs
from predictors.compartments import Group
from predictors.observation import Regime
from predictors.observer import Observer
from predictors.reference import Reference
from predictors.search import HomologSearch, SearchResult
from predictors.sequences import RESIDUES


@pytest.fixture(scope="module")
def known(small_reference):
    entry = next(e for e in range(len(small_reference)) if 300 < len(small_reference.sequence(e)) < 600)
    return small_reference.accession(entry), small_reference.sequence(entry).decode()


def mutated(sequence, share):
    chance = random.Random(0)
    return "".join(chance.choice(RESIDUES) if chance.random() < share else each for each in sequence)


@pytest.fixture(scope="module")
def seen(small_reference, known):
    sequence = known[1]
    queries = {
        "same": sequence,
        "isoform": sequence[:100] + sequence[160:],
        "relative": mutated(sequence, 0.3),
        "stranger": mutated(sequence, 1),
        "like-dna": "ACGTNACGTTGCANNACGT",
    }
    observations = Observer(small_reference).observe(list(queries.values()), [Group.ANIMAL] * len(queries))
    return dict(zip(queries, observations, strict=True))


def test_an_identical_sequence_is_the_own_entry(seen, known, small_reference):
    best = seen["same"].homologs[0]
    assert (best.accession, best.own_entry, best.identity) == (known[0], True, 1)
    assert seen["same"].homolog_terms[0] == small_reference.terms_of(known[0]) != ()
    assert not seen["stranger"].homologs and not seen["like-dna"].homologs


def test_identity_is_over_paired_residues_so_that_an_isoform_is_hidden(seen, known):
    best = seen["isoform"].homologs[0]
    assert (best.accession, best.own_entry, best.identity) == (known[0], False, 1)
    assert known[0] in seen["isoform"].under(Regime.UNANNOTATED).hidden


def test_each_regime_hides_its_own_share_and_keeps_the_profile(seen, known):
    relative = seen["relative"]
    assert relative.under(Regime.UNANNOTATED).homologs[0].accession == known[0]
    novel = relative.under(Regime.NOVEL)
    assert known[0] in novel.hidden
    assert all(each.identity < 0.3 for each in novel.homologs)
    assert len(novel.homolog_terms) == len(novel.homologs)
    assert np.array_equal(novel.profile, relative.profile)
    assert not np.allclose(relative.profile, SearchResult.alone(relative.sequence).profile)


def test_a_result_is_the_same_alone_and_from_the_cache(seen, small_reference, tmp_path, monkeypatch):
    search, sequence = HomologSearch(small_reference, tmp_path), seen["relative"].sequence
    [alone] = search([sequence])
    assert np.array_equal(alone.profile, seen["relative"].profile)
    monkeypatch.setenv("PATH", "")
    assert search([sequence])[0].pack() == alone.pack()
    with pytest.raises(LocdbError, match="apt-get install mmseqs2"):
        search([sequence[1:]])


def test_a_failure_of_mmseqs_carries_its_message(tmp_path):
    with pytest.raises(LocdbError, match=r"MMseqs2 createdb failed.*absent"):
        mmseqs.run("createdb", tmp_path / "absent", tmp_path / "out")


def test_terms_come_alike_one_by_one_and_as_a_table(small_reference, known):
    held, matrix, terms = small_reference.term_table(np.array([b"ZZZZZZZZZZZZ", known[0].encode()]))
    assert held.tolist() == [False, True]
    assert {terms[column] for column in matrix[[1]].indices} == set(small_reference.terms_of(known[0]))
    assert small_reference.terms_of("absent") is None
    assert pickle.loads(pickle.dumps(small_reference)).fingerprint == small_reference.fingerprint


def test_a_failed_build_leaves_the_old_reference(small_reference):
    link = small_reference.path.parent.with_name("reference")
    with pytest.raises(LocdbError, match="GO term"):
        Reference.build([ProteinRecord(accession="X", sequence="MKV" * 9)], small_reference.ontology, link)
    assert Reference(link).fingerprint == small_reference.fingerprint
    assert list(small_reference.path.parent.iterdir()) == [small_reference.path]


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("tables.npz", lambda data: data[:-1] + b"!", "tables.npz: is damaged"),
        ("sequences", lambda data: data[:-9], "sequences: is damaged"),
        ("reference.json", lambda data: json.dumps({"format_version": 99}).encode(), "format version 99"),
    ],
)
def test_a_damaged_reference_is_refused(small_reference, tmp_path, name, change, message):
    for file in small_reference.path.iterdir():
        if file.name != name:
            (tmp_path / file.name).symlink_to(file)
    (tmp_path / name).write_bytes(change((small_reference.path / name).read_bytes()))
    with pytest.raises(InputError, match=message):
        Reference(tmp_path)
