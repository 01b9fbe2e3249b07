"""What can be read straight off a sequence: hydrophobic segments and plain sorting motifs."""

import re

import numpy as np
from numpy.typing import NDArray

from loaders.records import SequenceFeature
from predictors.papers.features import composition
from predictors.sequences import RESIDUES, UNKNOWN, encode

# Kyte and Doolittle's (1982) scale in the order of RESIDUES, with their rule for a membrane-spanning helix.
HYDROPATHY = np.array(
    [1.8, -4.5, -3.5, -3.5, 2.5, -3.5, -3.5, -0.4, -3.2, 4.5,
     3.8, -3.9, 1.9, 2.8, -1.6, -0.8, -0.7, -0.9, -1.3, 4.2, 0]
)  # fmt: skip
WINDOW, THRESHOLD = 19, 1.6

SORTING_MOTIFS = {
    "er-retention": re.compile("[KRHQSA][DENQ]EL$"),
    "peroxisomal-targeting": re.compile("[SAC][KRH][LM]$"),
}
# These match too often by chance to be shown, but the classifier can weigh them.
_HINTS = (
    re.compile("K.?K..$"),  # retrieval of membrane proteins to the ER
    re.compile("C[AVILMST]{2}.$|C.?C$"),  # prenylation
    re.compile("^MG[^EDRKHPFYW]..[STAGCN]"),  # myristoylation
    re.compile("^.{1,40}R[LVIQ].{5}[HQ][LAF]"),  # the second peroxisomal signal
    re.compile("^.{8,35}[LVI][ASTVI][GAS]C"),  # a bacterial lipoprotein
    re.compile("^.{1,35}RR.[FGAVL][LIMVF]"),  # twin-arginine export
    re.compile("[LI]P.TG.{20,45}$"),  # anchoring to the cell wall
    re.compile("K[KR].[KR]"),  # nuclear import, in one part
    re.compile("[KR]{2}.{10,12}[KR]{2}.?[KR]"),  # and in two
)
_TERMINAL_PLACES = (1, -3, -2, -1)
TERMINAL = len(_TERMINAL_PLACES) * (
    UNKNOWN + 1
)  # the last columns of `describe` say which residues are there
_CLUSTERS = [np.isin(list(RESIDUES + "X"), list(kind)) for kind in ("KR", "DE", "RS", "QN", "GP", "C", "ST")]


def find_signals(sequence: str, eukaryote: bool) -> tuple[SequenceFeature, ...]:
    found = [SequenceFeature("hydrophobic-segment", *span) for span in _segments(encode(sequence))]
    for kind, motif in SORTING_MOTIFS.items():
        if eukaryote and (match := motif.search(sequence[-4:])):
            found.append(SequenceFeature(kind, len(sequence) - len(match[0]) + 1, len(sequence), match[0]))
    return tuple(found)


def describe(sequence: str) -> NDArray[np.float64]:
    """Numbers from the whole sequence, which make up for the middle that the language model does not read."""
    residues = encode(sequence)
    hydropathy, segments = _window_means(HYDROPATHY[residues], WINDOW), _segments(residues)
    parts = (hydropathy[:25], hydropathy[25:-25], hydropathy[-25:])
    inner = [start for start, _ in segments if start > 40]
    return np.concatenate(
        [
            np.log1p([len(sequence), len(segments), len(inner), len(_segments(residues, 2.2))]),
            [sequence[0] == "M", len(inner) == 1, inner[0] / len(sequence) if inner else 0],
            [part.max(initial=-1) for part in parts],
            [bool(motif.search(sequence)) for motif in (*SORTING_MOTIFS.values(), *_HINTS)],
            [_window_means(kind[residues], size).max() for kind in _CLUSTERS for size in (8, 40)],
            np.sqrt(composition(residues)),
            np.eye(UNKNOWN + 1)[np.take(residues, _TERMINAL_PLACES, mode="wrap")].ravel(),
        ]
    )


def _window_means(values: NDArray[np.floating | np.bool_], size: int) -> NDArray[np.float64]:
    return np.convolve(values, np.ones(min(size, len(values))), "valid") / size


def _segments(residues: NDArray[np.uint8], threshold: float = THRESHOLD) -> list[tuple[int, int]]:
    """The most hydrophobic windows that do not overlap, from position 1 and with the end included."""
    means = _window_means(HYDROPATHY[residues], WINDOW)
    free, starts = np.ones(len(means), dtype=bool), []
    for start in sorted(np.flatnonzero(means > threshold).tolist(), key=lambda place: -means[place]):
        if free[start]:
            free[max(start - WINDOW + 1, 0) : start + WINDOW] = False
            starts.append(start)
    return [(start + 1, min(start + WINDOW, len(residues))) for start in sorted(starts)]
