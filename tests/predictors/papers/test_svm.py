from itertools import product

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.datasets import make_blobs
from sklearn.model_selection import cross_val_score
from sklearn.svm import SVC

from loaders.errors import LocdbError
from predictors.papers.estimators import CoupledSVC, GoNeighboursClassifier, PeptideSVC
from predictors.papers.features import peptide_counts, pssm_features
from predictors.papers.fitting import fit_machines, leave_one_out_decisions
from predictors.papers.peptides import PeptideKernel
from predictors.papers.svm import STEPS_PER_DEVIATION, RbfSvm, couple, quantise
from predictors.profile import blosum62
from predictors.sequences import RESIDUES, encode
from tests import families

X, Y = make_blobs(60, n_features=8, centers=3, cluster_std=7, random_state=0)


def test_the_480_features():
    observation = families.observed("AAAARRRRAARRXXXW")
    (features,) = pssm_features([observation])
    alanine_to_arginine = observation.profile[0, 1]
    assert features.shape == (480,)
    assert features[1] == pytest.approx(1 / (1 + np.exp(-alanine_to_arginine)))
    assert features[400:].reshape(4, 20)[:, [0, 1, RESIDUES.index("W")]].tolist() == [
        [1, 0, 0], [0, 1, 0], [0.5, 0.5, 0], [0, 0, 1],
    ]  # fmt: skip


def test_peptides_with_an_unknown_residue_are_not_counted():
    counts = peptide_counts(encode("ARXARA"), 2)
    assert (counts.sum(), counts[1], counts[20]) == (3, 2, 1)
    assert not peptide_counts(encode("AR"), 3).any()


def test_coupling_recovers_consistent_probabilities():
    shares = np.array([0.5, 0.3, 0.15, 0.05])
    first, second = np.triu_indices(4, 1)
    assert couple(np.array([shares[first] / (shares[first] + shares[second])]), 4)[0] == pytest.approx(shares)


def test_stored_arrays_decide_as_libsvm_does():
    svm = RbfSvm.from_arrays(CoupledSVC(C=2, gamma=1).fit(X, Y).svm_.to_arrays())
    scaled = quantise(X, svm.scaling) / STEPS_PER_DEVIATION
    libsvm = SVC(C=2, gamma=1 / 8, decision_function_shape="ovo").fit(scaled, Y)
    assert svm.decisions(X) == pytest.approx(libsvm.decision_function(scaled), abs=0.01)
    assert (svm.predict_proba(X).argmax(axis=1) == libsvm.predict(scaled)).mean() > 0.9


def test_leave_one_out_equals_refitting():
    kernel = np.exp(-((X[:, None] - X) ** 2).sum(axis=2) / 800)
    quick = leave_one_out_decisions(kernel, Y, 2, fit_machines(kernel, Y, 2))
    for row in range(len(Y)):
        rest = np.arange(len(Y)) != row
        refitted = SVC(C=2, kernel="precomputed", decision_function_shape="ovo").fit(
            kernel[rest][:, rest], Y[rest]
        )
        assert quick[row] == pytest.approx(refitted.decision_function(kernel[[row]][:, rest])[0], abs=0.01)


def test_the_peptide_kernel_equals_its_definition():
    def mapped(sequence):
        residues, vector = encode(sequence), np.zeros((20, 20))
        for place, a, b in product(range(len(sequence) - 1), range(20), range(20)):
            score = blosum62()[residues[place], a] + blosum62()[residues[place + 1], b]
            vector[a, b] += score if score >= 8 else 0
        return vector / np.linalg.norm(vector)

    first, second = "MKWVTFISLLLLFSSAYS", "MRWITYLSIV"
    kernel = PeptideKernel.from_arrays(PeptideKernel.over([second, first], 2, 8, gamma=0.5).to_arrays())
    assert kernel([first])[0] == pytest.approx(
        [np.exp(-0.5 * ((mapped(first) - mapped(second)) ** 2).sum()), 1]
    )


def test_the_estimators_work_in_scikit_learns_model_selection():
    proteins = [protein for protein in families.proteins() if protein.accession.endswith("root")]
    labels = [protein.locations[0] for protein in proteins]
    assert cross_val_score(CoupledSVC(), X, Y, cv=2).mean() > 0.7
    assert (
        cross_val_score(PeptideSVC(), [protein.sequence for protein in proteins], labels, cv=2).mean() > 0.9
    )
    assert (
        cross_val_score(GoNeighboursClassifier(), [{label, "all"} for label in labels], labels, cv=2).min()
        == 1
    )
    assert clone(CoupledSVC(C=3)).get_params() == {"C": 3, "gamma": CoupledSVC().gamma}


def test_a_class_of_one_trains_and_one_class_does_not():
    assert CoupledSVC().fit(X, [*Y[1:], 9]).predict_proba(X).sum(axis=1) == pytest.approx(1)
    with pytest.raises(LocdbError, match="at least two compartments"):
        CoupledSVC().fit(X, np.zeros(len(X)))
    with pytest.raises(LocdbError, match="at most 25,000"):
        CoupledSVC().fit(np.zeros((25_001, 1)), np.arange(25_001) % 2)
