"""Fitting on made-up proteins, in which it is known which module can tell the location."""

import random
from dataclasses import replace

import numpy as np
import pytest

from loaders.errors import LocdbError
from predictors.compartments import COMPARTMENTS, Group
from predictors.esm.encoder import BLOCKS, WIDTH
from predictors.fusion.method import Fused, SequenceOnly
from predictors.fusion.network import Recipe, Targets, cross_fit
from predictors.observation import Observation, Regime
from predictors.prediction import Homolog
from predictors.sequences import RESIDUES
from predictors.training.labels import LabelledProtein

CLASSES = ("nucleus", "mitochondrion", "plastid")


def made_up(number):
    """Only the protein's own entry tells where it is."""
    slug, sequence = CLASSES[number % 3], "".join(random.Random(number).choices(RESIDUES, k=40))
    noise = np.random.default_rng(number).normal(size=(BLOCKS, WIDTH)).astype(np.float16)
    observation = Observation(
        sequence,
        Group.PLANT,
        np.zeros((20, 20), dtype=np.float32),
        homologs=(Homolog(f"X{number}", 1, 0, 100, 1, own_entry=True),),
        homolog_terms=((COMPARTMENTS[slug].go_id,),),
        embedding=noise,
    )
    return observation, LabelledProtein(f"X{number}", sequence, (slug,), Group.PLANT, str(number % 4))


@pytest.fixture(scope="module")
def model(small_reference, tmp_path_factory):
    folder = tmp_path_factory.mktemp("fused")
    Fused.untrained(small_reference).fit(*zip(*map(made_up, range(120)), strict=True)).save(folder)
    return folder


@pytest.fixture(scope="module")
def new():
    return [made_up(number)[0] for number in range(300, 360)]


def test_fusion_trusts_the_annotation_where_it_is_and_doubts_where_it_is_not(model, small_reference, new):
    fused = Fused.load(model, small_reference)
    seen = fused.predict(new)
    assert [each.calls[0].compartment for each in seen] == [*CLASSES] * 20
    assert min(each.calls[0].probability for each in seen) > 0.8
    assert seen[0].evidence.neighbour.locations == ("nucleus",)
    # The embedding module has learnt its training proteins by heart; fusion must not have been fooled.
    hidden = fused.predict([each.under(Regime.UNANNOTATED) for each in new])
    assert np.mean([each.calls[0].probability for each in hidden]) < 0.55
    assert {each.basis for each in hidden} == {"sequence"}


def test_the_method_sequence_reads_no_annotation(model, small_reference, new):
    method = SequenceOnly.load(model, small_reference)
    assert method.predict(new) == method.predict([replace(o, homologs=(), homolog_terms=()) for o in new])


def test_a_regime_hides_training_neighbours(model, small_reference, new):
    every = frozenset(f"X{number}" for number in range(120))
    queries = [replace(new[0], regime=Regime.NOVEL, hidden=hidden) for hidden in (every, every - {"X6"})]
    none, one = (each.evidence.neighbour for each in Fused.load(model, small_reference).predict(queries))
    assert (none, one.accession) == (None, "X6")


def test_the_organism_limits_the_answer(model, small_reference, new):
    queries = [replace(new[2], group=group) for group in (Group.ANIMAL, Group.DIDERM)]
    animal, bacterium = Fused.load(model, small_reference).predict(queries)
    assert set(animal.probabilities) == {"nucleus", "mitochondrion"}
    assert (bacterium.status, bacterium.calls) == ("not-covered", ())


def test_too_few_labels_are_refused(small_reference):
    with pytest.raises(LocdbError, match="30 proteins"):
        Fused.untrained(small_reference).fit(*zip(*map(made_up, range(9)), strict=True))


def test_held_out_logits_know_nothing_of_their_own_fold():
    chance = np.random.default_rng(0)
    inputs, labels, folds = chance.normal(size=(200, 300)), chance.random((200, 2)) < 0.5, np.arange(200) % 4
    network = cross_fit(inputs, Targets(labels, np.ones(200), folds), Recipe(32, 1))
    assert ((network.logits(inputs) > 0) == labels).mean() > 0.95
    assert ((network.logits(inputs, folds) > 0) == labels).mean() < 0.6
