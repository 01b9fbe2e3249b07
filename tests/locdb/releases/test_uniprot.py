"""`build UP…` on a new installation, against the loopback replay of UniProt."""

import gzip
import json
import shutil

from msgspec.structs import replace

from loaders.records import GoAnnotation, LocationComment
from tests import sample
from tests.uniprot_server import HUMAN, UniProtServer, flat_file

NEW_ANIMAL = (*HUMAN[:3], (99999999, "Nova bestia"))


def test_from_nothing_and_after_a_release_of_uniprot(installation, proteins):
    annotated = [
        replace(
            each,
            go=(GoAnnotation("GO:0005634", "IDA"),),
            locations=(LocationComment("Secreted", ("ECO:0000269",)),),
        )
        for each in proteins[:4]
    ]
    novel = [replace(each, taxon=99999999, organism="Nova bestia") for each in annotated[:3]]
    command = ("build", sample.HUMAN, "up000099999", "--method=go-aa")
    with UniProtServer() as server:
        locdb = installation.having(
            LOCDB_UNIPROT_FILES_URL=server.files_url,
            LOCDB_UNIPROT_REST_URL=server.rest_url,
            LOCDB_ONTOLOGY_URL=server.ontology_url,
        )
        server.publish("2030_01", flat_file(annotated), sample.ONTOLOGY_FILE.read_text())
        server.add_proteome(sample.HUMAN, flat_file(annotated))
        server.add_proteome("UP000099999", flat_file(novel), NEW_ANIMAL, reference=False)
        assert "7 proteins in 2 proteomes" in locdb.run(*command)
        reference = (locdb.home / "reference").resolve()

        kept, merged, deleted, other = annotated
        server.publish("2030_02")
        server.add_proteome(
            sample.HUMAN, flat_file([replace(kept, secondary_accessions=(merged.accession,)), other])
        )
        assert "5 proteins in 2 proteomes" in locdb.run(*command)

    assert server.statuses("uniprot_sprot") == [200]
    assert (locdb.home / "reference").resolve() == reference
    assert len(list(locdb.home.glob("downloads/builds/*"))) == 3
    changes = {
        line.split("\t")[1]: line.split("\t")[3] for line in locdb.run("releases", "diff").splitlines()[1:]
    }
    assert changes == {merged.accession: "merged", deleted.accession: "removed"}

    manifest = json.loads((locdb.home / "downloads/releases/2/manifest.json").read_text())
    assert [each["sources"][0]["version"] for each in manifest["proteomes"]] == ["2030_02", "2030_01"]
    (predictor,) = manifest["predictors"].values()
    assert predictor["reference"]["sources"]["swissprot"]["release"] == "2030_01"
    with gzip.open(next(locdb.home.glob("downloads/builds/*/UP000099999.jsonl.gz"))) as file:
        row = json.loads(file.readline())
    assert (row["group"], row["experimental_locations"]) == ("animal", ["nucleus", "extracellular"])
    shutil.rmtree(reference)
