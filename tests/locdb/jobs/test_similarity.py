"""Search by sequence, with the real MMseqs2."""

import pytest
from django.core.management import call_command

from locdb.jobs import similarity
from tests import sample
from tests.browser import assert_accessible, expect

P53 = sample.entry(sample.HUMAN, "P04637")[0].sequence
# Its first 100 residues, with every fourth one changed.
RELATIVE = "".join(("A" if each != "A" else "G") if n % 4 == 2 else each for n, each in enumerate(P53[:100]))


def search(client, sequences, query="", **fields):
    return client.post(f"/api/v1/similar{query}", {"sequences": sequences, **fields}, "application/json")


def accessions(response):
    return [[hit["accession"] for hit in each["hits"]] for each in response.json()["results"]]


def test_hits_come_best_first_with_their_figures_and_locations(client, release):
    sample.publish_entries(
        {"more": [sample.entry(sample.YEAST, "X1", calls="peroxisome:4", sequence=RELATIVE)]}
    )
    response = search(client, f">p53\n{P53}\n>dna\n{'ACGT' * 10}\n>unlike\n{P53[::-1]}\n")
    assert accessions(response) == [["P04637", "X1"], [], []]
    found, dna, _ = response.json()["results"]
    same, relative = found["hits"]
    assert (same["identity"], same["coverage"], same["query_end"]) == (1, 1, len(P53))
    assert (relative["identity"], relative["query_end"], relative["locations"]) == (0.75, 100, ["peroxisome"])
    assert same["evalue"] < relative["evalue"] < 1e-20 and dna["status"] == "nucleotide"
    assert accessions(search(client, P53, taxon=4751)) == [["X1"]]
    assert accessions(search(client, RELATIVE, size=1)) == [["X1"]]
    assert accessions(search(client, RELATIVE, "?release=sample")) == [["P04637"]]


def test_limits(client, release, monkeypatch):
    def cause(*arguments):
        return search(client, *arguments).json()["error"]["message"]

    assert "more than 20 sequences" in cause(f">a\n{P53}\n" * 21)
    assert "translate it first" in cause("ACGT" * 10)
    for name, limit in (("MAX_PROTEINS", 25), ("MAX_WORK", 25 * len(P53))):
        with monkeypatch.context() as patch:
            patch.setattr(similarity, name, limit)
            assert "compared with 25 proteins, and this would be 32" in cause(P53)
    monkeypatch.setenv("PATH", "")
    assert search(client, P53).status_code == 503 and "Install it" in cause(P53)
    monkeypatch.setattr(similarity, "PATIENCE", 0)
    with similarity._turn:
        assert "Too many searches" in cause(P53)


def test_the_command(release, tmp_path, capsys):
    (path := tmp_path / "query.txt").write_text(RELATIVE.lower())
    call_command("similar", str(path), f"--proteome={sample.HUMAN}")
    header, row = (line.split("\t") for line in capsys.readouterr().out.splitlines())
    assert (header[:4], row[:3]) == (
        ["query", "accession", "identity", "evalue"],
        ["sequence_1", "P04637", "0.75"],
    )


@pytest.mark.parametrize("java_script", [True, False])
def test_the_journey(open_page, java_script):
    page = open_page(java_script_enabled=java_script)
    if java_script:
        page.goto("/similar?accession=p53_human")
        assert_accessible(page)
    else:
        page.goto("/similar")
        page.get_by_label("Sequences", exact=True).fill(RELATIVE)
        page.get_by_role("button", name="Find similar proteins").click()
    expect(page.locator("tbody tr")).to_contain_text(["100%" if java_script else "75%"])
    with page.expect_download() as download:
        page.get_by_role("button", name="TSV").click()
    assert "\tP04637\t" in download.value.path().read_text()
    page.get_by_role("link", name="P04637").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("TP53")
