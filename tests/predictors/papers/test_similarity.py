import math
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from predictors.papers.neighbours import decide
from predictors.papers.options import SIMILARITIES
from predictors.papers.similarity import TermIndex
from predictors.papers.terms import EXACT_MATCH, TermMeasure, lord, sim_lp
from tests.sample import ontology

NUCLEUS, NUCLEOLUS, NUCLEOPLASM, LUMEN, BINDING = (f"GO:{n:07}" for n in (5634, 5730, 5654, 31981, 5488))
TERMS = sorted(ontology())
MEASURES = [sim_lp(ontology()), lord(ontology(), {term: n % 7 for n, term in enumerate(TERMS)}), EXACT_MATCH]


def all_eight(first, second, measure):
    return [TermIndex([second], measure).similarities([first], name)[0, 0] for name in SIMILARITIES]


def test_the_papers_worked_example():
    above = {"a1": "x", "a2": "x", "b4": "x", "b3": "same"}
    depths = {"x": 2, "same": 7}
    measure = TermMeasure(lambda term: {term, above.get(term, term)}, lambda term: depths.get(term, 8))
    first, second = ["a1", "a2", "same"], ["b1", "same", "b3", "b4"]
    assert [[measure.similarity(a, b) for b in second] for a in first] == [
        [0, 0, 0, 2],
        [0, 0, 0, 2],
        [0, 7, 7, 0],
    ]
    assert all_eight(first, second, measure) == [7, 1.5, 18, 7, 7, 7, 9, 3]


def test_matches_of_unequal_depth_tell_the_match_forms_apart():
    measure = TermMeasure(lambda term: {term}, {"deep": 7, "shallow": 2, "other": 9}.get)
    assert all_eight({"deep", "shallow"}, {"deep", "shallow", "other"}, measure)[3:6] == [7, 4.5, 9]


def test_term_measures():
    by_depth = sim_lp(ontology())
    assert by_depth.similarity(NUCLEOLUS, NUCLEOPLASM) == ontology().depth(LUMEN)
    assert by_depth.similarity(NUCLEOLUS, NUCLEUS) == ontology().depth(NUCLEUS)
    assert by_depth.similarity(NUCLEOLUS, BINDING) == 0
    by_content = lord(ontology(), {NUCLEOLUS: 1, NUCLEOPLASM: 1, NUCLEUS: 2, BINDING: 4})
    assert by_content.similarity(NUCLEOLUS, NUCLEOPLASM) == pytest.approx(-math.log(2 / 8), abs=1e-3)
    assert [EXACT_MATCH.similarity(NUCLEOLUS, other) for other in (NUCLEOLUS, NUCLEUS)] == [1, 0]


def plain_loop(first, second, measure):
    def order(pair):
        """Best first; equal pairs by their common ancestor, then by their own ids."""
        common = set(measure.ancestors(pair[0])) & set(measure.ancestors(pair[1]))
        return max(((measure.weight(each), each) for each in common), default=(0, ""))

    pairs = list(product(sorted(first), sorted(second)))
    scores = [measure.similarity(*pair) for pair in pairs] or [0]
    matches = [measure.similarity(a, b) for a, b in pairs if a == b] or [0]
    greedy = 0
    while pairs:
        a, b = max(pairs, key=order)
        greedy += measure.similarity(a, b)
        pairs = [pair for pair in pairs if pair[0] != a and pair[1] != b]
    combined = [f(values) for values in (scores, matches) for f in (max, np.mean, sum)]
    return [*combined, greedy, greedy / max(min(len(first), len(second)), 1)]


term_sets = st.lists(st.sets(st.sampled_from(TERMS), max_size=6), min_size=1, max_size=4)


@settings(derandomize=True, deadline=None, max_examples=120, database=None)
@given(term_sets, term_sets, st.sampled_from(MEASURES))
def test_each_fast_form_equals_a_plain_loop(queries, training, measure):
    index = TermIndex(training, measure)
    fast = np.stack([index.similarities(queries, name) for name in SIMILARITIES], axis=-1)
    assert fast == pytest.approx(np.array([[plain_loop(q, t, measure) for t in training] for q in queries]))


@pytest.mark.parametrize(
    ("similarities", "k", "expected"),
    [
        ([1, 2, 3, 9, 4], 1, 1),
        ([9, 9, 3, 1, 1], 1, 0),  # a tie within a class decides
        ([9, 9, 3, 9, 1], 1, -1),  # one across classes does not, even two to one
        ([0, 0, 0, 0, 0], 1, -1),
        ([5, 5, 1, 9, 1], 3, 0),
        ([5, 2, 1, 9, 2], 3, -1),  # the third seat is tied, and would decide
        ([5, 6, 2, 2, 2], 3, 0),  # it is tied, and would not
        ([0, 0, 0, 1, 0], 3, 1),  # proteins with nothing in common have no vote
        ([1, 1, 1, 9, 9], 50, 0),
    ],
)
def test_the_neighbours_vote(similarities, k, expected):
    members = np.array([0, 0, 0, 1, 1])[:, None] == np.arange(2)
    assert decide(np.array([similarities], dtype=float), members, k)[0] == [expected]
