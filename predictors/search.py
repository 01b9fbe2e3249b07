"""The one homolog search, whose alignments give both the hits and the profile."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from predictors import mmseqs
from predictors.alignments import Alignment, identities, stack
from predictors.cache import StageCache
from predictors.profile import pssm, summarise
from predictors.reference import Reference
from predictors.sequences import encode

SENSITIVITY, MAX_HITS, MAX_EVALUE = 5.0, 100, 1e-3
HIT = np.dtype(
    [
        ("entry", "<i4"),
        ("identity", "<f4"),
        ("evalue", "<f8"),
        ("bitscore", "<f4"),
        ("coverage", "<f4"),
        ("own_entry", "?"),
    ]
)


class SearchResult(NamedTuple):
    profile: NDArray[np.float32]
    hits: NDArray[Any]  # own entries first, then by falling score

    def pack(self) -> bytes:
        return self.profile.astype("<f4").tobytes() + self.hits.tobytes()

    @classmethod
    def unpack(cls, packed: bytes) -> Self:
        profile = np.frombuffer(packed, "<f4", 400).reshape(20, 20)
        return cls(profile, np.frombuffer(packed, HIT, offset=profile.nbytes))

    @classmethod
    def alone(cls, sequence: str) -> Self:
        """The result for a sequence that has no homolog."""
        return cls(summarise(encode(sequence), pssm(stack(sequence, [], []))), np.empty(0, HIT))


class HomologSearch:
    def __init__(self, reference: Reference, cache: Path | None = None, threads: int | None = None) -> None:
        self.reference, self.threads = reference, threads
        settings = (reference.sequences_fingerprint, SENSITIVITY, MAX_HITS, MAX_EVALUE)
        self.cache = StageCache(cache, "hits", *settings)

    def __call__(self, sequences: Sequence[str]) -> list[SearchResult]:
        return [SearchResult.unpack(packed) for packed in self.cache.through(sequences, self._search)]

    def _search(self, sequences: list[str]) -> list[bytes]:
        found = mmseqs.align(
            sequences,
            self.reference.index,
            sensitivity=SENSITIVITY,
            max_hits=MAX_HITS,
            max_evalue=MAX_EVALUE,
            threads=self.threads,
        )
        return [self.result(*pair).pack() for pair in zip(sequences, found, strict=True)]

    def result(self, sequence: str, alignments: list[Alignment]) -> SearchResult:
        rows = stack(sequence, alignments, [self.reference.sequence(each.target) for each in alignments])
        aligned = {
            each.target: (
                identity,
                each.evalue,
                each.bitscore,
                (each.query_end - each.query_start + 1) / len(sequence),
            )
            for each, identity in zip(alignments, identities(rows), strict=True)
        }
        # The search can miss an identical entry, if it is short or of low complexity, or align only a part.
        best = (alignments[0].evalue, alignments[0].bitscore) if alignments else (0.0, 0.0)
        own = self.reference.identical_to(sequence)[:MAX_HITS]
        hits = [(entry, 1.0, *best, 1.0, True) for entry in own]
        hits += [(entry, *values, False) for entry, values in aligned.items() if entry not in own]
        return SearchResult(summarise(encode(sequence), pssm(rows)), np.array(hits, HIT))
