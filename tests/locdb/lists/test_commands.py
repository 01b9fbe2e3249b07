import pytest
from django.core.management import call_command

from loaders.errors import LocdbError

pytestmark = pytest.mark.usefixtures("release")


@pytest.fixture
def hits(tmp_path):
    path = tmp_path / "hits.csv"
    path.write_text("Gene;ratio\nNPM1;-1,5\nRPL3;2\nnope;3\n")
    return path


def test_annotate(hits, capsys):
    call_command("annotate", str(hits), "--taxon=9606", "--fields=accession,location")
    output, remarks = capsys.readouterr()
    assert [line.split("\t")[:6] for line in output.splitlines()] == [
        ["Gene", "ratio", "status", "matched_as", "accession", "location"],
        ["NPM1", "-1,5", "found", "gene", "P06748", "nucleus"],
        ["RPL3", "2", "found", "gene", "P39023", "nucleus"],
        ["nope", "3", "not-found", "", "", ""],
    ]
    assert "column 'Gene': 2 found, 1 not found" in remarks


def test_enrich(hits, tmp_path, capsys):
    (background := tmp_path / "all.txt").write_text("NPM1 RPL3 INS EGFR CAT")
    table, plot = tmp_path / "out.csv", tmp_path / "out.png"
    call_command("enrich", str(hits), f"--background={background}", f"--output={table}", f"--plot={plot}")
    assert "nucleolus,2,2,2,5,0.8,2.5,0.1" in table.read_text()
    assert plot.read_bytes().startswith(b"\x89PNG")
    assert "Left out of the list: 1 not found" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("annotate -o {}", "is an input"),
        ("annotate --column=protein", "no column is named 'protein'"),
        ("annotate --release=old", "no release 'old'"),
        ("enrich --plot=a.gif", "must end in"),
        ("enrich --min-ri=11", "from 1 to 10"),
    ],
)
def test_mistakes_are_named_and_lose_nothing(hits, arguments, cause):
    before = hits.read_text()
    with pytest.raises(LocdbError, match=cause):
        call_command(*(each.format(hits) for each in arguments.split()), str(hits))
    assert hits.read_text() == before
