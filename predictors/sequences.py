"""Sequences as numbers."""

import hashlib

import numpy as np
from numpy.typing import NDArray

RESIDUES = "ARNDCQEGHILKMFPSTWYV"
UNKNOWN = len(RESIDUES)

_CODES = np.full(256, UNKNOWN, dtype=np.uint8)
_CODES[list(RESIDUES.encode())] = range(UNKNOWN)


def encode_letters(letters: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Each residue's place in `RESIDUES`; any other letter is `UNKNOWN`."""
    return _CODES[letters]


def encode(sequence: str) -> NDArray[np.uint8]:
    return encode_letters(np.frombuffer(sequence.encode("ascii"), dtype=np.uint8))


def digest(sequence: str) -> int:
    """A signed 64-bit key for a sequence, the same on every machine."""
    return int.from_bytes(hashlib.blake2b(sequence.encode(), digest_size=8).digest(), signed=True)
