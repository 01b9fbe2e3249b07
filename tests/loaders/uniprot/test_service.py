from pathlib import Path

import pytest
from msgspec.structs import replace

from loaders import http
from loaders.errors import InputError
from loaders.http import ATTEMPTS, DownloadError
from loaders.proteins import read_proteins
from loaders.records import GoAnnotation, ProteinRecord
from loaders.taxonomy import Taxonomy
from predictors.compartments import Group
from predictors.organisms import group_of
from tests.uniprot_server import UniProtServer, flat_file

RECORDS = [
    ProteinRecord(
        accession=f"P0000{n}", sequence="MEEPQSDPSV" * (n + 1), go=(GoAnnotation("GO:0005634", "IDA"),)
    )
    for n in range(5)
]
ACCESSIONS = [record.accession for record in RECORDS]
OBO = "format-version: 1.2\ndata-version: releases/2030-01-01\n"
OBO += "[Term]\nid: GO:1\nname: a\nnamespace: cellular_component\n"
STRAIN = (
    (131567, "cellular organisms"),
    (2, "Bacteria"),
    (562, "Escherichia coli"),
    (99999999, "A new strain"),
)
REFERENCE, OTHER = "UP000005640", "UP000099999"


@pytest.fixture
def server():
    with UniProtServer() as server:
        server.publish("2030_01", flat_file(RECORDS), OBO)
        server.add_proteome(REFERENCE, flat_file(RECORDS))
        server.add_proteome(OTHER, flat_file(RECORDS), STRAIN, reference=False)
        yield server


@pytest.fixture
def uniprot(server, tmp_path):
    return server.client(tmp_path)


def accessions(download):
    return [record.accession for record in read_proteins(download.path)]


def test_swissprot_is_fetched_once_a_release(server, uniprot):
    first = uniprot.swissprot()
    assert (first.release, accessions(first)) == ("2030_01", ACCESSIONS)
    assert next(read_proteins(first.path)).go == RECORDS[0].go
    assert uniprot.swissprot() == first
    server.publish("2030_02")
    assert uniprot.swissprot() == replace(first, release="2030_02")
    assert server.statuses("uniprot_sprot") == [200]
    server.publish("2030_03", flat_file(RECORDS[1:]))
    assert accessions(uniprot.swissprot()) == ACCESSIONS[1:]


def test_a_file_damaged_on_disk_is_fetched_again(uniprot):
    Path(uniprot.swissprot().path).write_bytes(b"damaged")
    assert accessions(uniprot.swissprot()) == ACCESSIONS


def test_a_dropped_connection_resumes_in_the_same_run_and_in_the_next(server, uniprot):
    server.faults["uniprot_sprot"] = ["cut", "cut", *[503] * (ATTEMPTS - 2)]
    with pytest.raises(DownloadError, match=r"uniprot_sprot\.dat\.gz: the server answered 503"):
        uniprot.swissprot()
    assert not (uniprot.folder / "uniprot_sprot.dat.gz").exists()
    assert accessions(uniprot.swissprot()) == ACCESSIONS
    assert [status for status in server.statuses("uniprot_sprot") if status != 503] == [200, 206, 206]


def test_a_part_of_an_older_release_is_not_continued(server, uniprot):
    server.faults["uniprot_sprot"] = ["cut", 403]
    with pytest.raises(DownloadError, match="403"):
        uniprot.swissprot()
    server.publish("2030_02", flat_file(RECORDS[::-1]))
    assert accessions(uniprot.swissprot()) == ACCESSIONS[::-1]


@pytest.mark.parametrize("fault", ["corrupt", "html"])
def test_a_wrong_checksum_is_refused_and_the_old_file_stays(server, uniprot, fault):
    old = uniprot.swissprot()
    server.publish("2030_02", flat_file(RECORDS[1:]))
    server.faults["uniprot_sprot"] = [fault] * ATTEMPTS
    with pytest.raises(DownloadError, match="does not match its published size and checksum"):
        uniprot.swissprot()
    assert accessions(old) == ACCESSIONS


def test_waits_double_and_obey_retry_after(server, monkeypatch):
    waits = []
    monkeypatch.setattr(http.time, "sleep", waits.append)
    server.faults["go.obo"] = [429, 500, 502]
    assert http.get(server.ontology_url, lambda reply: reply.read()) == OBO.encode()
    assert waits == [1, 2, 4]
    server.faults["go.obo"], server.retry_after = [429], 30
    http.get(server.ontology_url, lambda reply: reply.read())
    assert waits[3:] == [30]


def test_the_ontology_is_checked_by_reading_and_kept_while_unchanged(server, uniprot):
    server.faults["go.obo"] = ["html"]
    assert uniprot.ontology().release == "2030-01-01"
    assert uniprot.ontology().release == "2030-01-01"
    server.publish("2030_01", ontology=OBO.replace("2030-01-01", "2030-02-02"))
    assert uniprot.ontology().release == "2030-02-02"
    assert server.statuses("go.obo") == [200, 200, 304, 200]


def test_a_reference_proteome_comes_as_a_file_with_merged_accessions(server, uniprot):
    merged = replace(RECORDS[0], secondary_accessions=("P00001",))
    server.add_proteome(REFERENCE, flat_file([merged]))
    proteome = uniprot.proteome(REFERENCE.lower())
    assert (proteome.taxon, proteome.download.release) == (9606, "2030_01")
    assert [r.secondary_accessions for r in read_proteins(proteome.download.path)] == [("P00001",)]
    assert not server.statuses("search")


def test_another_proteome_comes_page_by_page_with_its_lineage(server, uniprot):
    server.faults["cursor=2"] = [429, "cut", "html", 503]
    proteome = uniprot.proteome(OTHER)
    assert accessions(proteome.download) == ACCESSIONS
    assert group_of(Taxonomy.bundled().extended(proteome.lineage).lineage(proteome.taxon)) == Group.DIDERM
    asked = len(server.statuses("search"))
    assert uniprot.proteome(OTHER) == proteome
    assert len(server.statuses("search")) == asked


def test_paging_goes_on_from_the_page_that_failed(server, uniprot):
    server.faults["cursor=4"] = [503] * ATTEMPTS
    with pytest.raises(DownloadError, match="503"):
        uniprot.proteome(OTHER)
    assert accessions(uniprot.proteome(OTHER).download) == ACCESSIONS
    assert server.statuses("cursor=2") == [200]


def test_pages_are_checked_against_the_announced_total(server, uniprot):
    server.missing_results = 1
    with pytest.raises(DownloadError, match="5 entries came, but 6 were announced"):
        uniprot.proteome(OTHER)
    server.missing_results = 0
    assert accessions(uniprot.proteome(OTHER).download) == ACCESSIONS


def test_pages_of_two_releases_are_never_mixed(server, tmp_path):
    uniprot = server.client(tmp_path, progress=lambda *_: server.publish("2030_02"))
    with pytest.raises(DownloadError, match="new release during the download"):
        uniprot.proteome(OTHER)
    download = uniprot.proteome(OTHER).download
    assert (download.release, accessions(download)) == ("2030_02", ACCESSIONS)


def test_a_proteome_that_cannot_be_had_says_why(server, uniprot):
    server.add_proteome(OTHER, "", STRAIN, reference=False)
    with pytest.raises(DownloadError, match="no entries"):
        uniprot.proteome(OTHER)
    with pytest.raises(InputError, match="UP000000001: UniProt has no such proteome"):
        uniprot.proteome("UP000000001")
    with pytest.raises(InputError, match="UP and nine digits"):
        uniprot.proteome("UP5640")


def test_a_mirror_password_stays_out_of_receipts_and_messages(server, tmp_path):
    server.files_url = server.files_url.replace("//", "//reader:secret@")
    assert "secret" not in server.client(tmp_path).swissprot().url
    server.faults["metalink"] = [403]
    with pytest.raises(DownloadError) as refusal:
        server.client(tmp_path).swissprot()
    assert "secret" not in str(refusal.value)
