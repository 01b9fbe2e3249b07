import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from predictors.alignments import Alignment, identities, stack
from predictors.profile import blosum62, pssm, summarise
from predictors.sequences import RESIDUES, encode


def rows(*lines):
    return np.array([list(line.encode()) for line in lines], dtype=np.uint8)


def test_a_target_is_laid_under_the_query():
    alignment = Alignment.parse("7\t50\t0.5\t1e-9\t1\t7\t9\t2\t8\t9\t2M2I1M2D2M")
    stacked = stack("MACDEFGHK", [alignment], [b"WWACFYYGW"])
    assert stacked[1].tobytes() == b"-AC--FGW-"
    assert identities(stacked).tolist() == [0.8]


def test_a_sequence_alone_scores_as_blosum62():
    assert np.abs(pssm(rows(RESIDUES)) - blosum62()).max() < 0.6


def test_a_substitution_that_homologs_show_scores_higher():
    tryptophan = RESIDUES.index("W")
    family = pssm(rows("ACDEFG", "WCDEFH", "WCNQYG"))
    assert family[0, tryptophan] > pssm(rows("ACDEFG"))[0, tryptophan] + 2


def test_copies_of_a_homolog_count_as_one():
    family = ["ACDEFG", "WSNQYH"]
    assert np.allclose(pssm(rows(*family)), pssm(rows(*family, *[family[1]] * 50)))


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.text(RESIDUES + "XU", min_size=1, max_size=30), st.data())
def test_the_summary_is_finite_and_equals_a_plain_loop(query, data):
    others = data.draw(
        st.lists(st.text(RESIDUES + "X-", min_size=len(query), max_size=len(query)), max_size=4)
    )
    scores, expected = pssm(rows(query, *others)), np.zeros((20, 20))
    for residue, row in zip(query, scores, strict=True):
        if residue in RESIDUES:
            expected[RESIDUES.index(residue)] += row / len(query)
    assert np.isfinite(scores).all()
    assert np.allclose(summarise(encode(query), scores), expected, atol=1e-5)
