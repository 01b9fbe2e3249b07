"""The text profile that PSI-BLAST writes with -out_ascii_pssm."""

import numpy as np
from numpy.typing import NDArray

from loaders.errors import InputError
from loaders.files import Source, name_of, read_lines

COLUMNS = "ARNDCQEGHILKMFPSTWYV"


def read_pssm(file: Source) -> tuple[str, NDArray[np.int64]]:
    """The query's sequence, and its scores: a row for each residue, with columns in `COLUMNS` order."""
    source = name_of(file)
    lines = enumerate(read_lines(file), 1)
    if not any(line.split()[:20] == list(COLUMNS) for _, line in lines):
        raise InputError(source, "this is not a PSSM; write one with psiblast -out_ascii_pssm")
    residues: list[str] = []
    rows: list[list[int]] = []
    for number, line in lines:
        # Scores of -10 and below fill their column, and touch the one before.
        cells = line.replace("-", " -").split()
        if cells[:2] == ["K", "Lambda"] and rows:
            return "".join(residues), np.array(rows)
        if not cells:
            continue
        try:
            position, residue, scores = int(cells[0]), cells[1].upper(), [int(cell) for cell in cells[2:22]]
            if (
                position != len(rows) + 1
                or len(scores) < 20
                or not (len(residue) == 1 and "A" <= residue <= "Z")
            ):
                raise ValueError
        except (ValueError, IndexError):
            cause = f"expected position {len(rows) + 1}, a residue and 20 scores"
            raise InputError(source, cause, f"line {number}") from None
        residues.append(residue)
        rows.append(scores)
    raise InputError(source, "the PSSM is cut short: the table of K and Lambda that ends it is missing")
