import pytest

from loaders.errors import InputError
from loaders.pssm import COLUMNS, read_pssm
from predictors.sequences import RESIDUES

SCORES = [[-1, 6, *[0] * 18], [-10, -12, 11, *[-2] * 17]]


def text(width=4):
    """PSI-BLAST's layout. Its older versions give a score three columns, so that low ones touch."""
    rows = [
        f"{n:5} {residue}  {''.join(f'{score:{width}}' for score in row)} {'   5' * 20}  0.40 0.01\n"
        for n, (residue, row) in enumerate(zip("MX", SCORES, strict=True), 1)
    ]
    header = f"\nLast position-specific scoring matrix computed\n      {'   '.join(COLUMNS * 2)}\n"
    return f"{header}{''.join(rows)}\n      K         Lambda\nStandard Ungapped    0.1352     0.3189\n"


@pytest.mark.parametrize("content", [text(), text(3), text().replace("\n", "\r\n")])
def test_reads_the_sequence_and_its_scores(tmp_path, content):
    (tmp_path / "p.pssm").write_bytes(content.encode())
    sequence, scores = read_pssm(tmp_path / "p.pssm")
    assert (sequence, scores.tolist(), COLUMNS) == ("MX", SCORES, RESIDUES)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("PssmWithParameters ::= {\n", "-out_ascii_pssm"),
        (text().partition("    2 X")[0], "cut short"),
        (text().partition(" -12")[0], "line 5: expected position 2"),
        (text().replace("    2 X", "    3 X"), "line 5: expected position 2"),
    ],
)
def test_bad_files_name_the_cause(tmp_path, content, cause):
    (tmp_path / "p.pssm").write_text(content)
    with pytest.raises(InputError, match=f"p.pssm: .*{cause}"):
        read_pssm(tmp_path / "p.pssm")
