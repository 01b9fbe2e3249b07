import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from predictors.fusion.signals import describe, find_signals
from predictors.sequences import RESIDUES

POLAR = "DEKNQS" * 8


def kinds(sequence, eukaryote=True):
    return [(each.kind, each.start, each.end) for each in find_signals(sequence, eukaryote)]


def test_a_hydrophobic_stretch_is_found_where_it_is():
    assert kinds(POLAR + "LIV" * 6 + "L" + POLAR) == [("hydrophobic-segment", 49, 67)]


def test_sorting_motifs_count_only_at_the_end_and_in_eukaryotes():
    assert kinds(POLAR + "KDEL") == [("er-retention", 49, 52)]
    assert kinds(POLAR + "SKL") == [("peroxisomal-targeting", 49, 51)]
    assert kinds("KDEL" + POLAR + "SKLD") == kinds(POLAR + "KDEL", eukaryote=False) == []


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.text(RESIDUES + "XULLLLIIII", min_size=10, max_size=150))
def test_any_sequence_is_described_and_its_segments_lie_apart_within_it(sequence):
    assert describe(sequence).shape == describe(POLAR).shape
    assert np.isfinite(describe(sequence)).all()
    edges = [edge for _, *span in kinds(sequence, eukaryote=False) for edge in span]
    assert edges == sorted(set(edges))
    assert all(1 <= edge <= len(sequence) for edge in edges)
