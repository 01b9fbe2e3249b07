import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from loaders.errors import LocdbError
from predictors.evaluation.splits import homology_folds, partition_folds, random_folds
from predictors.training.labels import LabelledProtein


def labelled(classes, partitions=None):
    rows = zip(classes, partitions or [""] * len(classes), strict=True)
    return [LabelledProtein("P", "M", (slug,), partition=partition) for slug, partition in rows]


def test_random_folds_are_stratified():
    classes = np.array(list("a" * 40 + "b" * 8))
    assert [sorted(classes[fold.test]) for fold in random_folds(labelled(classes), 4)] == [
        ["a"] * 10 + ["b"] * 2
    ] * 4


def test_partitions():
    assert [list(f.test) for f in partition_folds(labelled("aaa", ["0", "1", "0"]))] == [[0, 2], [1]]
    assert [list(f.test) for f in partition_folds(labelled("aaa", ["train", "test", "train"]))] == [[1]]
    with pytest.raises(LocdbError, match="every row"):
        partition_folds(labelled("aaa", ["0", "1", ""]))


@settings(derandomize=True, deadline=None, max_examples=40, database=None)
@given(
    st.lists(st.tuples(st.integers(0, 19), st.integers(0, 19), st.sampled_from([0.2, 0.3, 0.9])), max_size=40)
)
def test_no_homolog_of_a_test_protein_is_trained_on(links):
    identities = np.eye(20, dtype=np.float32)
    for first, second, identity in links:
        identities[first, second] = identities[second, first] = identity
    folds = homology_folds(labelled("ab" * 10), sparse.csr_array(identities), 4)
    assert sorted(row for fold in folds for row in fold.test) == list(range(20))
    for train, test in folds:
        safe = set(np.flatnonzero(identities[test].max(axis=0) < 0.25)) - set(test)
        assert set(train) == safe
