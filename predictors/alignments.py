"""Pairwise alignments, stacked under their query."""

import re
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

GAP = ord("-")
_STEP = re.compile(r"(\d+)([MID])")


class Alignment(NamedTuple):
    """A line of MMseqs2's alignment result. Positions count from 0 and include the end."""

    target: int
    bitscore: float
    evalue: float
    query_start: int
    query_end: int
    target_start: int
    cigar: str

    @classmethod
    def parse(cls, line: str) -> Self:
        target, bits, _, evalue, start, end, _, target_start, _, _, cigar = line.split("\t")
        return cls(int(target), float(bits), float(evalue), int(start), int(end), int(target_start), cigar)

    def project(self, target: bytes, query_length: int) -> bytes:
        """The target's residue under each of the query's, or a gap."""
        pieces, at = [b"-" * self.query_start], self.target_start
        for digits, step in _STEP.findall(self.cigar):
            length = int(digits)
            if step == "I":
                pieces.append(b"-" * length)
                continue
            if step == "M":
                pieces.append(target[at : at + length])
            at += length
        return b"".join(pieces).ljust(query_length, b"-")


def stack(query: str, alignments: Sequence[Alignment], targets: Sequence[bytes]) -> NDArray[np.uint8]:
    """A multiple alignment of letters, with the query as its first row."""
    rows = (each.project(target, len(query)) for each, target in zip(alignments, targets, strict=True))
    return np.frombuffer(b"".join((query.encode(), *rows)), dtype=np.uint8).reshape(-1, len(query))


def identities(rows: NDArray[np.uint8]) -> NDArray[np.float64]:
    """Each target's identity over paired residues.

    MMseqs2's own figure counts gaps, which would let an isoform with a deletion pass for a distant homolog.
    """
    return (rows[1:] == rows[0]).sum(axis=1) / np.maximum((rows[1:] != GAP).sum(axis=1), 1)
