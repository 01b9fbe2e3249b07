import gzip
import hashlib
import json
import logging

import pytest
from msgspec.structs import replace
from pyarrow import parquet

from loaders.errors import InputError, LocdbError
from locdb import demo_data, predicting
from locdb.catalogue.models import Build, Protein, Release, Taxon
from tests import sample


def published():
    return Release.objects.published()


def builds():
    return {build.proteome: build for build in published().builds.all()}


def test_a_proteome_is_added_with_the_predictors_answers(locdb, release, fasta, proteins, caplog):
    caplog.set_level(logging.INFO)
    before = builds()
    assert "41 proteins in 4 proteomes" in locdb("build", fasta(proteins), "--gaf", demo_data.GAF)
    assert builds() == before | {"9606": builds()["9606"]}
    stored = {each.accession: each for each in builds()["9606"].protein_set.all()}
    for record, prediction in predicting.predictor_from({"method": "go-aa"}).predict(proteins):
        assert stored[record.accession].detail.prediction == prediction
    assert any(protein.experimental for protein in stored.values())
    assert builds()["9606"].report["annotations"]["gaf"]["unmatched"] > 40_000
    assert "for proteins that are not in these proteomes" in caplog.text
    assert release.proteins().count() == 32


def test_the_same_content_is_not_built_again(locdb, fasta, proteins):
    locdb("build", plain := fasta(proteins))
    first = published()
    (packed := plain.with_name("again.gz")).write_bytes(
        gzip.compress(plain.read_bytes().replace(b"\n", b"\r\n"))
    )
    assert "Nothing changed" in locdb("build", packed)
    assert (published(), Build.objects.count()) == (first, 4)


def test_the_same_id_replaces_and_remove_removes(locdb, fasta, proteins):
    locdb("build", fasta(proteins, f"{sample.HUMAN}_9606.fasta"), "--remove", sample.YEAST, "--release", "r2")
    assert {name: build.protein_count for name, build in builds().items()} == {
        sample.HUMAN: 9,
        sample.E_COLI: 4,
    }
    with pytest.raises(LocdbError, match="exists with other content"):
        locdb("build", fasta(proteins[:2]), "--release", "r2")


def test_downloads_and_manifest(locdb, fasta, proteins):
    locdb("build", fasta(proteins), "--proteome-id", "mine")
    folder = published().folder
    manifest = json.loads((folder / "manifest.json").read_text())
    listed = [(folder, file) for file in manifest["files"]]
    listed += [
        (builds()[each["id"]].folder, file) for each in manifest["proteomes"] for file in each["files"]
    ]
    assert len(listed) == 25
    for place, file in listed:
        assert hashlib.sha256((place / file["name"]).read_bytes()).hexdigest() == file["sha256"]
    combined = {file["format"]: folder / file["name"] for file in manifest["files"]}
    lines = {
        name: gzip.decompress(combined[name].read_bytes()).decode().splitlines()
        for name in ("tsv", "jsonl", "gaf")
    }
    accessions = list(published().proteins().order_by("pk").values_list("accession", flat=True))
    assert sorted(line.split("\t")[0] for line in lines["tsv"]) == sorted(["accession", *accessions])
    assert sorted(json.loads(line)["accession"] for line in lines["jsonl"]) == sorted(accessions)
    assert sorted(parquet.read_table(combined["parquet"])["accession"].to_pylist()) == sorted(accessions)
    assert lines["gaf"].count("!gaf-version: 2.2") == 1


def test_a_large_release_has_files_for_each_proteome_only(locdb, settings):
    settings.COMBINED_DOWNLOAD_LIMIT = 10
    locdb("build", "--remove", sample.YEAST)
    assert [file["name"] for file in published().files] == ["manifest.json"]


@pytest.mark.parametrize(
    "text",
    [
        "Entry\tSubcellular location [CC]\n{}\tSUBCELLULAR LOCATION: Nucleus, nucleolus {{ECO:0000269}}. "
        "Cytoplasm, P-body {{ECO:0000269}}. Note=Not secreted.\n"
        "Q00000\tSUBCELLULAR LOCATION: Nucleus.\n",
        "My screen\r\n\r\nProtein ID;LOCATION;Evidence\r\n"
        '{};"nucleolus, cytoplasm";ida\r\nQ00000;nucleus;\r\n',
    ],
    ids=["uniprot", "table"],
)
def test_locations_from_uniprot_or_a_table(locdb, fasta, proteins, tmp_path, text):
    (tmp_path / "locations").write_text(text.format(proteins[0].accession))
    locdb("build", fasta(proteins), "--locations", tmp_path / "locations")
    protein = builds()["9606"].protein_set.get(accession=proteins[0].accession)
    assert protein.experimental == ["nucleus", "nucleolus", "cytoplasm"]
    assert protein.build.report["annotations"]["locations"] == {
        "joined": 2,
        "unmatched": 1,
        "no_compartment": 0,
    }


def test_organisms_come_from_the_option_when_headers_have_none(locdb, fasta, proteins):
    bare = [replace(each, taxon=None, organism="") for each in proteins]
    with pytest.raises(InputError, match="give --taxon"):
        locdb("build", fasta(bare))
    locdb("build", fasta(bare), "--taxon", 10090)
    assert (builds()["10090"].organism, builds()["10090"].group) == ("Mus musculus", "animal")


def test_an_unknown_organism_is_filed_under_the_given_clade(locdb, fasta, proteins):
    locdb(
        "build",
        fasta([replace(each, taxon=99999999, organism="Nova bestia") for each in proteins]),
        "--taxon",
        33208,
    )
    assert Taxon.objects.get(name="Nova bestia").lineage[-2:] == [33208, 99999999]


def test_repeated_and_unusable_records(locdb, fasta, proteins):
    locdb("build", fasta([*proteins, proteins[0], replace(proteins[1], accession="X1", sequence="MK")]))
    assert builds()["9606"].report["statuses"] == {"ok": 9, "too-short": 1}
    with pytest.raises(InputError, match=f"{proteins[0].accession}: two sequences have this id"):
        locdb("build", fasta([proteins[0], replace(proteins[1], accession=proteins[0].accession)]))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"<!DOCTYPE html><html>Not found</html>", "web page"),
        (gzip.compress(b">a OX=9606\n" + b"MKVLAAGIVE" * 999)[:-20], "cut short"),
        (b">gene OX=9606\n" + b"ACGT" * 50, "no record has a protein sequence"),
    ],
    ids=["empty", "html", "truncated", "dna"],
)
def test_a_bad_file_stops_the_build_before_any_work(
    locdb, release, fasta, proteins, tmp_path, content, cause
):
    (tmp_path / "bad.fasta").write_bytes(content)
    with pytest.raises(InputError, match=f"bad.fasta.*{cause}"):
        locdb("build", fasta(proteins), tmp_path / "bad.fasta")
    assert (published(), Protein.objects.count()) == (release, 32)


def test_wrong_arguments_are_named(locdb, fasta, proteins):
    path = fasta(proteins)
    for arguments, cause in [
        ((), "at least one proteome"),
        ((path, fasta(proteins[:3])), "would both be the proteome 9606"),
        ((path, "--release", "../x"), "cannot name a release"),
        ((path, "--proteome-id", "a/b"), "cannot name a proteome"),
        (("--remove", "UP000000001"), "no proteome UP000000001"),
        ([f"--remove={each}" for each in sample.TABLES], "no proteome"),
    ]:
        with pytest.raises(LocdbError, match=cause):
            locdb("build", *arguments)
