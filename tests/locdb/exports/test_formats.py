import csv
import io
import json
from datetime import date
from itertools import count, islice

import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from loaders.fasta import parse_fasta
from loaders.gaf import read_gaf
from loaders.records import ProteinRecord
from locdb.exports import COLUMNS, FORMATS, PROTEIN_COLUMNS, export, flat_row, parquet
from predictors.prediction import Call, Evidence, Homolog, Prediction

RECORD = ProteinRecord(
    accession="P04637",
    sequence="MEEPQSDPSV" * 7,
    entry_name="P53_HUMAN",
    name='Antigen "p53", cellular',
    gene="TP53",
    organism="Homo sapiens",
    taxon=9606,
    reviewed=True,
)
PREDICTION = Prediction(
    method="fused",
    calls=(Call("nucleus", 0.912345, 9, 0.95), Call("cytoskeleton", 0.5, 5), Call("cytoplasm", 0.5, 5)),
    subnuclear_calls=(Call("pml-body", 0.8, 8),),
    probabilities={
        "nucleus": 0.912345,
        "cytoplasm": 0.5,
        "cytoskeleton": 0.5,
        "lysosome": 0.00002,
        "vacuole": 0.1,
    },
    basis="homologs",
    evidence=Evidence(homologs=(Homolog("P02340", 0.77, 1e-99, 500, 1.0),)),
)
FAILED = ProteinRecord(accession="=1+1", sequence="", status="empty", notes=("no sequence",))
ROWS = [flat_row(RECORD, PREDICTION), flat_row(FAILED, Prediction(status="empty"))]


def text_of(name, rows=ROWS, *options):
    return b"".join(export(name, rows, *options)).decode()


def test_the_flat_row_has_every_column():
    assert ROWS[0].keys() == {*COLUMNS, "prediction"}


@pytest.mark.parametrize(("name", "separator"), [("tsv", "\t"), ("csv", ",")])
def test_delimited(name, separator):
    good, bad = csv.DictReader(io.StringIO(text_of(name, ROWS, list(COLUMNS))), delimiter=separator)
    expected = {
        "name": RECORD.name,
        "locations": "nucleus|cytoskeleton|cytoplasm",
        "reliability_index": "9",
        "subnuclear_location": "pml-body",
        "reviewed": "true",
        "p_nucleus": "0.9123",
        "p_plastid": "",
    }
    assert {key: good[key] for key in expected} == expected
    assert (bad["id"], bad["status"], bad["notes"], bad["reliability_index"]) == (
        "'=1+1",
        "empty",
        "no sequence",
        "",
    )


@settings(derandomize=True, deadline=None)
@given(st.lists(st.text('=+-@",\t\n\r\0 a'), min_size=1, max_size=4), st.sampled_from(["tsv", "csv"]))
def test_any_text_stays_in_its_cell_and_is_no_formula(texts, name):
    rows = [{"id": text, "theirs": text, "number": -1} for text in texts]
    lines = text_of(name, rows, ["id", "theirs", "number"]).splitlines()[1:]
    for text, cells in zip(texts, csv.reader(lines, delimiter="\t" if name == "tsv" else ","), strict=True):
        assert cells == [cells[0], cells[0], "-1"]
        assert not cells[0].lstrip().startswith(("=", "+", "-", "@"))
        assert cells[0].removeprefix("'").split() == text.replace("\0", " ").split()


def test_parquet_is_typed_across_row_groups(monkeypatch):
    monkeypatch.setattr(parquet, "_BATCHES_PER_GROUP", 1)
    file = pq.ParquetFile(io.BytesIO(b"".join(export("parquet", ROWS * 600, PROTEIN_COLUMNS))))
    assert file.num_row_groups == 3
    assert file.read().to_pylist() == [{name: row[name] for name in PROTEIN_COLUMNS} for row in ROWS] * 600


def test_json_lines_hold_the_evidence():
    good, bad = map(json.loads, text_of("jsonl").splitlines())
    assert (good["id"], good["evidence"]["homologs"][0]["accession"]) == ("P04637", "P02340")
    assert (good["calls"][1]["reliability_index"], bad["id"], bad["calls"]) == (5, "=1+1", [])


def test_gaf_holds_the_confident_calls_as_iea(tmp_path):
    (tmp_path / "a.gaf").write_text(text := text_of("gaf", ROWS, (), date(2030, 1, 2)))
    assert text.startswith("!gaf-version: 2.2\n")
    assert [(each.accession, each.annotation.term) for each in read_gaf(tmp_path / "a.gaf")] == [
        ("P04637", "GO:0005634"),
        ("P04637", "GO:0016605"),
    ]
    cells = text.splitlines()[-1].split("\t")
    assert (len(cells), cells[3], *cells[6:8]) == (17, "located_in", "IEA", "UniProtKB:P02340")
    assert cells[12:14] == ["taxon:9606", "20300102"]


def test_deeploc():
    assert text_of("deeploc").splitlines() == [
        "Protein_ID,Localizations,Signals,Cytoplasm,Nucleus,Extracellular,Cell membrane,Mitochondrion,"
        "Plastid,Endoplasmic reticulum,Lysosome/Vacuole,Golgi apparatus,Peroxisome",
        "P04637,Nucleus|Cytoplasm,,0.5,0.9123,0.0,0.0,0.0,0.0,0.0,0.1,0.0,0.0",
        "'=1+1,,,,,,,,,,,,",
    ]


def test_fasta_reads_back():
    text = text_of("fasta")
    assert " LOC=nucleus|cytoskeleton|cytoplasm RI=9\n" in text
    assert [replace(record, notes=()) for record in parse_fasta(text)] == [RECORD, replace(FAILED, notes=())]


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_streams_and_takes_no_rows(name, monkeypatch):
    monkeypatch.setattr(parquet, "_BATCHES_PER_GROUP", 1)
    assert all(islice(export(name, (ROWS[0] for _ in count())), 2))
    assert b"P04637" not in b"".join(export(name, []))
