import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics as oracle
from sklearn.preprocessing import MultiLabelBinarizer

from predictors.evaluation import metrics
from predictors.evaluation.scoring import comparable
from predictors.prediction import Call, Prediction
from predictors.training.labels import LabelledProtein


def calls_of(*slugs, probability=0.9, index=9):
    return [Call(slug, probability, index) for slug in slugs]


def values(figures):
    return {name: figure["value"] for name, figure in figures.items() if name != "proteins"}


labels = st.sampled_from("abc")
sets = st.lists(labels, min_size=1, max_size=3, unique=True)


@pytest.mark.filterwarnings("ignore::UserWarning")
@settings(derandomize=True, deadline=None, max_examples=10, database=None)
@given(st.lists(st.tuples(labels, labels), min_size=2, max_size=30))
def test_single_label_scores_equal_scikit_learns(pairs):
    true, called = map(np.array, zip(*pairs, strict=True))
    scores = metrics.score([[each] for each in true], [calls_of(each) for each in called])
    mcc = [oracle.matthews_corrcoef(true == each, called == each) for each in set(true)]
    expected = [np.mean(true == called), oracle.balanced_accuracy_score(true, called), np.mean(mcc)]
    assert list(values(scores["overall"]).values())[:3] == pytest.approx(expected, abs=1e-4)
    assert scores["confusion"][true[0]][called[0]] == pairs.count(pairs[0])


@settings(derandomize=True, deadline=None, max_examples=10, database=None)
@given(st.lists(st.tuples(sets, sets), max_size=30))
def test_multi_label_scores_equal_scikit_learns(pairs):
    truth, called = zip((["a", "b", "c"], ["a"]), *pairs, strict=True)
    overall = values(metrics.score(truth, [calls_of(*each) for each in called])["overall"])
    a, b = map(MultiLabelBinarizer(classes=["a", "b", "c"]).fit_transform, (truth, called))
    expected = [oracle.f1_score(a, b, average=average) for average in ("micro", "macro")]
    expected += [oracle.jaccard_score(a, b, average="samples"), oracle.accuracy_score(a, b)]
    assert list(overall.values())[4:] == pytest.approx(expected, abs=1e-4)


def test_any_location_counts_and_no_call_is_wrong():
    scores = metrics.score([["a", "b"], ["a"]], [calls_of("b"), []])
    assert scores["overall"]["accuracy"]["value"] == 0.5
    assert scores["confusion"]["a"]["none"] == 1


def test_intervals_calibration_and_reliability():
    truth = [["a"]] * 400
    calls = [calls_of("a")] * 180 + [calls_of("b")] * 20
    calls += [calls_of(slug, probability=0.7, index=4) for slug in "ab" * 100]
    scores = metrics.score(truth, calls)
    margin = 1.96 * (0.7 * 0.3 / 400) ** 0.5
    assert list(scores["overall"]["accuracy"].values()) == pytest.approx(
        [0.7, 0.7 - margin, 0.7 + margin], abs=0.01
    )
    assert scores["overall"]["calibration_error"]["value"] == 0.1
    rows = [(r["index"], r["accuracy"], r["coverage"], r["accuracy_above"]) for r in scores["reliability"]]
    assert rows == [(4, 0.5, 1, 0.7), (9, 0.9, 0.5, 0.9)]
    assert metrics.difference(truth, calls, calls, "accuracy") == {"value": 0, "low": 0, "high": 0}


def test_expected_accuracy_never_falls_or_promises_certainty():
    calls = [calls_of("a", index=3)] * 5 + [calls_of("b", index=4), calls_of("a", index=10)]
    expected = [row["expected_accuracy"] for row in metrics.reliability_table([["a"]] * 7, calls)]
    assert expected == sorted(expected)
    assert expected[-1] < 1


@pytest.mark.parametrize(("label", "call"), [("cytoskeleton", "cytoplasm"), ("cytoplasm", "cytoskeleton")])
def test_a_division_that_only_one_side_makes_is_no_error(label, call):
    prediction = Prediction(calls=tuple(calls_of(call)), probabilities={call: 0.9})
    truth, calls = comparable([LabelledProtein("P", "M", (label,))], {0: prediction}, [label], "subcellular")
    assert (truth[0], calls[0][0].compartment) == (("cytoplasm",), "cytoplasm")
