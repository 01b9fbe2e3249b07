import subprocess
import sys
from itertools import islice

import pytest

from loaders.errors import LocdbError
from loaders.proteins import read_proteins
from locdb import demo_data
from predictors.compartments import Group
from predictors.evidence import gap_call
from predictors.observation import Regime
from predictors.papers.goaa import GoAa
from predictors.papers.locsvmpsi import LocSvmPsi, as_possible_in
from predictors.papers.neighbours import NeighbourSearch, training_arrays
from predictors.papers.options import GoOptions
from predictors.store import SHIPPED
from predictors.training.labels import CLASS_SETS, LabelledProtein
from tests import families
from tests.families import made_up, observed
from tests.sample import ontology

NUCLEOLUS, CHROMATIN, PML, BINDING, DNA_BINDING = (f"GO:{n:07}" for n in (5730, 785, 16605, 5488, 3677))


@pytest.fixture(scope="module")
def reference(tmp_path_factory):
    return families.reference(tmp_path_factory)


@pytest.fixture(scope="module")
def model(reference, tmp_path_factory):
    """A stored go-aa model, whose training proteins' homologs are not in the reference."""
    classes = {"nucleolus": ("KED", NUCLEOLUS), "chromatin": ("QTN", CHROMATIN), "pml-body": ("RSP", PML)}
    labels, observations = [], []
    for slug, (bias, term) in classes.items():
        for number in range(6):
            labels.append(LabelledProtein(f"{slug}{number}", made_up(f"{slug}{number}", bias), (slug,)))
            observations.append(observed(labels[-1].sequence, {f"of-{slug}": (0.5, 0, [term, BINDING])}))
    path = tmp_path_factory.mktemp("model")
    GoAa.untrained(reference).fit(observations, labels).save(path)
    return path


def refined(model, reference, hits, group=Group.EUKARYOTE, **options):
    """The prediction for a sequence that has chromatin's composition."""
    return GoAa.load(model, reference, **options).predict_nuclear([observed(made_up(1, "QTN"), hits, group)])[
        0
    ]


def verdict(prediction):
    return (
        prediction.subnuclear_calls[0].compartment,
        prediction.evidence.subnuclear_decided_by,
        prediction.basis,
    )


def test_go_terms_decide_and_the_evidence_says_how(model, reference):
    prediction = refined(
        model, reference, {"H1": (1, 0, [NUCLEOLUS, DNA_BINDING]), "H2": (0.4, 1e-20, [BINDING])}
    )
    neighbour, depth = prediction.evidence.subnuclear_neighbour, ontology().depth
    assert verdict(prediction) == ("nucleolus", "go", "own-entry")
    assert [(each.name, each.weight) for each in neighbour.shared_terms] == [
        ("nucleolus", depth(NUCLEOLUS)), ("binding", depth(BINDING)),
    ]  # fmt: skip
    assert (neighbour.locations, neighbour.similarity) == (("nucleolus",), depth(NUCLEOLUS) + depth(BINDING))
    assert {each.module: max(each.scores, key=each.scores.get) for each in prediction.evidence.modules} == {
        "go": "nucleolus", "aa": "chromatin",
    }  # fmt: skip


@pytest.mark.parametrize(
    ("hits", "options"),
    [
        ({}, {}),
        ({"H": (0.5, 0, [BINDING])}, {}),  # tied across classes
        ({"H": (0.5, 1e-5, [NUCLEOLUS])}, {}),
        ({"H": (0.5, 1e-12, [NUCLEOLUS])}, {"max_evalue": 1e-20}),
        ({"H": (0.5, 0, []), "I": (0.5, 0, [NUCLEOLUS])}, {"homologs": 1}),
        ({"H": (0.5, 0, [NUCLEOLUS])}, {"without_own_terms": True}),
        ({"H": (0.5, 0, [NUCLEOLUS, BINDING])}, {"neighbours": 18}),
    ],
)
def test_otherwise_the_svm_decides(model, reference, hits, options):
    assert verdict(refined(model, reference, hits, **options)) == ("chromatin", "aa", "sequence")


def test_a_fungus_has_no_pml_body(model, reference):
    hits = {"H": (0.5, 0, [PML])}
    assert verdict(refined(model, reference, hits, Group.ANIMAL))[0] == "pml-body"
    assert set(refined(model, reference, hits, Group.FUNGUS).probabilities) == {"nucleolus", "chromatin"}


def test_training_terms_come_from_the_reference_where_it_holds_the_homolog(reference):
    hits = {"nucleolus.1.root": (1, 0, [CHROMATIN]), "elsewhere": (0.5, 0, [DNA_BINDING, "GO:9999999"])}
    arrays = training_arrays([observed("M" * 20, hits)], [LabelledProtein("T", "M" * 20, ("nucleolus",))])
    assert NeighbourSearch(arrays, reference, GoOptions()).training_terms(0) == {
        NUCLEOLUS,
        BINDING,
        DNA_BINDING,
    }


def test_a_neighbour_cannot_pass_on_the_terms_of_a_hidden_entry(reference):
    neighbour = observed("M" * 20, {"query": (0.6, 0, [NUCLEOLUS]), "third": (0.5, 0, [BINDING])})
    arrays = training_arrays([neighbour], [LabelledProtein("T", "M" * 20, ("nucleolus",))])
    search = NeighbourSearch(arrays, reference, GoOptions(measure="exact"))
    query = observed("A" * 20, {"query": (1, 0, [NUCLEOLUS]), "fourth": (0.5, 0, [NUCLEOLUS, BINDING])})
    assert search.similarities([query, query.under(Regime.UNANNOTATED)]).tolist() == [[2], [1]]


@pytest.mark.parametrize(
    ("gap", "index"), [(0, 1), (0.0999, 1), (0.1, 2), (0.3, 4), (0.85, 9), (0.9, 10), (1, 10)]
)
def test_reliability_index(gap, index):
    card = {"reliability": {"novel": [{"index": index, "expected_accuracy": 0.5}]}}
    call = gap_call("nucleus", {"nucleus": 0.5 + gap / 2, "cytoplasm": 0.5 - gap / 2}, card, Regime.NOVEL)
    assert (call.reliability_index, call.expected_accuracy) == (index, 0.5)


def test_the_organism_limits_the_classes_and_names_the_lytic_compartment():
    scores = {"plastid": 0.5, "vacuole": 0.2, "lysosome": 0.1, "nucleus": 0.2}
    assert as_possible_in(Group.ANIMAL, scores) == {"lysosome": 0.6, "nucleus": 0.4}
    assert as_possible_in(Group.PLANT, scores) == {"plastid": 0.5, "vacuole": 0.3, "nucleus": 0.2}


@pytest.fixture(scope="module")
def human():
    records = islice((record for record in read_proteins(demo_data.PROTEINS) if record.status == "ok"), 60)
    return [observed(record.sequence, {"H": (0.5, 0, [NUCLEOLUS])}, Group.ANIMAL) for record in records]


def test_shipped_models_refine_just_the_nuclear_proteins_whatever_the_batch(reference, human):
    method = GoAa.load(None, reference)
    predictions = method.predict(human)
    assert predictions == [method.predict([observation])[0] for observation in human]
    assert {bool(each.subnuclear_calls) for each in predictions} == {True, False}
    for each in predictions:
        assert bool(each.subnuclear_calls) == (each.calls[0].compartment == "nucleus")
        assert all(call.probability <= each.calls[0].probability for call in each.subnuclear_calls)
        assert all(call.expected_accuracy for call in each.calls + each.subnuclear_calls)
        assert [(source.term, source.homologs) for source in each.evidence.terms] == [(NUCLEOLUS, ("H",))]


@pytest.mark.parametrize("classes", ["four", "twelve"])
def test_the_user_chooses_the_location_model(reference, classes):
    query = observed(made_up(0))
    for method in (LocSvmPsi, GoAa):
        (prediction,) = method.load(f"{classes}-class", reference).predict([query])
        assert set(prediction.evidence.modules[0].scores) == set(CLASS_SETS[classes])


def test_prokaryotes_get_a_status_and_no_compartment(reference):
    (prediction,) = GoAa.load(None, reference).predict([observed(made_up(0), group=Group.DIDERM)])
    assert (prediction.status, prediction.calls, prediction.probabilities) == ("eukaryotes-only", (), {})


def test_training_proteins_are_flagged(model, reference):
    queries = [observed(made_up("nucleolus0", "KED")), observed(made_up("other", "KED"))]
    assert [each.in_training_set for each in GoAa.load(model, reference).predict_nuclear(queries)] == [
        True,
        False,
    ]


def test_other_options_void_the_measured_accuracy(reference):
    default, same, other = (
        GoAa.load(None, reference, **o) for o in ({}, {"neighbours": 1}, {"neighbours": 3})
    )
    assert default.fingerprint == same.fingerprint != other.fingerprint
    assert other.predict_nuclear([observed(made_up(0))])[0].subnuclear_calls[0].expected_accuracy is None


def test_wrong_models_and_options_are_named(model, reference):
    with pytest.raises(LocdbError, match="for the method go-aa, not locsvmpsi"):
        LocSvmPsi.load(model, reference)
    with pytest.raises(LocdbError, match="no such model"):
        LocSvmPsi.load("five-class", reference)
    with pytest.raises(LocdbError, match="from 1 to 10"):
        GoAa.load(model, reference, homologs=11)


def test_shipped_models_are_small_and_predict_without_scikit_learn():
    files = [file for name in ("four-class", "twelve-class", "go-aa") for file in (SHIPPED / name).iterdir()]
    assert sum(file.stat().st_size for file in files) < 9_000_000
    script = "import sys, predictors.papers.goaa; sys.exit('sklearn' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
