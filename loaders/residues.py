"""The one rule for what counts as a protein sequence.

B, Z, J, U, O and X stay in the sequence. Predictors read them as unknown residues, and the row says so.
"""

import re
from typing import NamedTuple

MIN_LENGTH = 10
MAX_LENGTH = 100_000
STATUSES = {
    "empty": "the record has no sequence",
    "invalid-character": "the sequence holds a character that is not a residue",
    "internal-stop": "the sequence has a stop inside it",
    "nucleotide": "this is DNA or RNA; translate it first",
    "too-short": f"the sequence has fewer than {MIN_LENGTH} residues",
    "too-long": f"the sequence has more than {MAX_LENGTH:,} residues",
    "too-ambiguous": "over half of the residues are unknown",
}

_STANDARD = b"ACDEFGHIKLMNPQRSTVWY"
_LAYOUT = re.compile(r"[\s0-9\u200b\ufeff]+")
_NOT_LETTER = re.compile("[^A-Za-z]")
_INVALID = re.compile("[^A-Za-z*.]")
_PROTEIN_ONLY = re.compile("[EFIJLOPQZ]")  # no nucleotide code uses these


class Checked(NamedTuple):
    sequence: str
    status: str
    notes: tuple[str, ...]


def check_sequence(text: str) -> Checked:
    """Upper-case ASCII letters, "ok" or a key of `STATUSES`, and notes for the user."""
    if text.isascii() and not text.encode().translate(None, _STANDARD):
        return _judged(text, "", ())
    text = _LAYOUT.sub("", text)
    notes = ("alignment gaps removed",) if "-" in text else ()
    if notes:
        text = text.replace("-", "").replace(".", "")
    text = text.rstrip("*.")  # gffread writes a stop as a dot
    sequence = _NOT_LETTER.sub("", text).upper()
    if invalid := _INVALID.search(text):
        return Checked(sequence, "invalid-character", (f"{invalid[0]!r} at position {invalid.end()}",))
    if stop := _NOT_LETTER.search(text):
        return Checked(sequence, "internal-stop", (f"stop at position {stop.end()}",))
    return _judged(sequence, sequence.encode().translate(None, _STANDARD).decode(), notes)


def _judged(sequence: str, unknown: str, notes: tuple[str, ...]) -> Checked:
    if not sequence:
        status = "empty"
    elif len(sequence) < MIN_LENGTH:
        status = "too-short"
    elif not _PROTEIN_ONLY.search(sequence) and sum(map(sequence.count, "ACGTUN")) >= 0.9 * len(sequence):
        status = "nucleotide"
    elif len(sequence) > MAX_LENGTH:
        status = "too-long"
    elif 2 * len(unknown) > len(sequence):
        status = "too-ambiguous"
    else:
        if unknown:
            counts = ", ".join(f"{unknown.count(letter)} {letter}" for letter in sorted(set(unknown)))
            notes += (f"read as unknown residues: {counts}",)
        return Checked(sequence, "ok", notes)
    return Checked(sequence, status, (STATUSES[status],))
