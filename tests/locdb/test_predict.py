"""`locdb predict` as a user runs it."""

import csv
import gzip
import subprocess
from itertools import islice

import pytest

from loaders.proteins import read_proteins
from locdb import demo_data


@pytest.fixture
def fasta(tmp_path):
    records = islice(read_proteins(demo_data.PROTEINS), 3)
    text = "".join(f">{each.accession} OX=9606\r\n{each.sequence.lower()}*\r\n" for each in records)
    (path := tmp_path / "in.fasta").write_text(text + ">=cmd|x\nMKV*LLAAGGKKDD\n")
    return path


def test_with_no_reference_it_says_so_and_starts_no_database(installation, fasta):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    output, errors = installation.start("predict", "-", **pipes).communicate(fasta.read_text())
    rows = list(csv.DictReader(output.splitlines(), delimiter="\t"))
    assert [row["status"] for row in rows] == ["ok", "ok", "ok", "internal-stop"]
    assert {row["basis"] for row in rows[:3]} == {"sequence"}
    assert not rows[3]["id"].startswith("=")
    assert "the method is `sequence`" in errors and "1 internal-stop" in errors
    assert [each.name for each in installation.home.iterdir() if each.is_dir()] == ["cache"]
    assert "locdb reference" in installation.run("predict", fasta, "--method", "go-aa", fails=True)


def test_the_file_name_chooses_the_format_and_bad_input_spares_the_file(installation, fasta, small_reference):
    installation.home.mkdir()
    (installation.home / "reference").symlink_to(small_reference.path)
    output = fasta.with_name("out.csv.gz")
    installation.run("predict", fasta, "-o", output)
    written = gzip.decompress(output.read_bytes()).decode()
    assert written.startswith("id,status,location,locations,reliability_index,expected_accuracy,basis,")

    cut = fasta.with_name("cut.fasta.gz")
    cut.write_bytes(gzip.compress(fasta.read_bytes())[:-12])
    assert "cut.fasta.gz" in installation.run("predict", cut, "-o", output, fails=True)
    assert "is the input" in installation.run("predict", fasta, "-o", fasta, fails=True)
    assert gzip.decompress(output.read_bytes()).decode() == written
