"""The `lookup` route, with the ways to send a list and the limits on them."""

import csv
import gzip
import io
import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from openpyxl import Workbook, load_workbook

from locdb.lists import sheets
from tests.locdb.lists.manual import run_examples

LOOKUP = "/api/v1/lookup"
IDS = ["P04637", "RPL3", "nope"]
TABLE = [
    ["Protein IDs", "gene", "log2 FC", "log2 FC", "Reverse", "note"],
    ["P04637;P38398", "TP53", "-1.50", "007", "+", "=1+1"],
    ["", "", "-2e-05", "", "", "no id"],
    ["P01308", "SEPT2", "3", "1,5", "", 'a "b"'],
]

pytestmark = pytest.mark.usefixtures("release")


def workbook(rows):
    book, file = Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(file)
    return file.getvalue()


def as_csv(rows, **dialect):
    csv.writer(text := io.StringIO(), **dialect).writerows(rows)
    return text.getvalue().encode()


def results(response):
    assert response.status_code == 200, response.getvalue()
    return json.loads(response.getvalue())["results"]


def test_one_result_for_each_id_in_order(client):
    response = client.post(
        f"{LOOKUP}?fields=accession,locations", {"ids": [*IDS, None, 7157]}, "application/json"
    )
    body = json.loads(response.getvalue())
    assert (body["release"], body["counts"]) == (
        "sample",
        {"found": 1, "ambiguous": 1, "not-found": 2, "empty": 1},
    )
    assert [each["query"] for each in body["results"]] == [*IDS, "", "7157"]
    assert body["results"][0]["matches"] == [
        {"accession": "P04637", "locations": ["nucleus", "cytoplasm"], "matched_as": "accession"}
    ]
    assert results(client.post(LOOKUP, {"ids": []}, "application/json")) == []
    assert len(results(client.post(LOOKUP, {"ids": IDS * 1500}, "application/json"))) == 4500


@pytest.mark.parametrize(
    "body",
    [
        *(separator.join(IDS).encode() for separator in (",", ";", "\t", " ", "\r\n")),
        gzip.compress("\n".join(IDS).encode()),
        json.dumps({"ids": IDS}).encode(),
        b"ids=P04637&ids=RPL3&ids=nope",
        as_csv([["My hits"], [], ["score", "Accession"], *(["1.5", each] for each in IDS)], delimiter=";"),
        workbook([["My hits"], ["score", "Accession"], *([1.5, each] for each in IDS)]),
    ],
    ids=range(10),
)
def test_a_list_is_the_same_however_it_is_sent(client, body):
    expected = results(client.post(LOOKUP, {"ids": IDS, "taxon": 9606}, "application/json"))
    assert [each["status"] for each in expected] == ["found", "found", "not-found"]
    assert results(client.post(f"{LOOKUP}?taxon=9606", body, "application/x-www-form-urlencoded")) == expected
    if not body.startswith((b"{", b"ids=")):
        assert (
            results(client.post(LOOKUP, {"file": SimpleUploadedFile("a", body), "taxon": 9606})) == expected
        )


def test_a_table_comes_back_with_our_columns_added(client):
    response = client.post(
        f"{LOOKUP}?format=csv&fields=gene,locations,reliability_index", as_csv(TABLE), "text/csv"
    )
    rows = list(csv.reader(response.getvalue().decode().splitlines()))
    assert rows[0][6:] == [
        "status",
        "matched_as",
        "locdb_gene",
        "locations",
        "reliability_index",
        "suggestions",
        "notes",
    ]
    assert [row[:6] for row in rows] == [[cell.replace("=1", "'=1") for cell in row] for row in TABLE]
    assert rows[1][6:11] == ["group", "accession;accession", "TP53;BRCA1", "nucleus|cytoplasm;nucleus", "9;8"]
    assert [row[6] for row in rows[2:]] == ["empty", "found"]


def test_a_workbook_keeps_numbers_as_numbers_and_text_as_text(client, monkeypatch):
    response = client.post(f"{LOOKUP}?format=xlsx&column=gene", as_csv(TABLE), "text/csv")
    sheet = load_workbook(io.BytesIO(response.getvalue())).active
    assert [cell.value for cell in sheet[2][:9]] == [
        "P04637;P38398",
        "TP53",
        -1.5,
        "007",
        "+",
        "=1+1",
        "found",
        "gene",
        "P04637",
    ]
    assert sheet["F2"].data_type == "s"
    monkeypatch.setattr(sheets, "MAX_WORKBOOK_CELLS", 30)
    assert (
        "Take TSV"
        in client.post(f"{LOOKUP}?format=xlsx", as_csv(TABLE), "text/csv").json()["error"]["message"]
    )


@pytest.mark.parametrize(
    ("query", "body", "parameter"),
    [
        ("", "{}", "ids"),
        ("", '{"ids": [', "body"),
        ("", '{"ids": [["A"]]}', "ids"),
        ("", '{"ids": ["A"], "taxn": 1}', "taxn"),
        ("", '{"ids": ["A"], "taxon": "9606"}', "taxon"),
        ("", '{"ids": ["A"], "proteome": "UP1"}', "proteome"),
        ("", json.dumps({"ids": ["A"] * 100_001}), "ids"),
        ("", '{"ids": ' + "[" * 50_000, "body"),
        ("?taxon=x", '{"ids": ["A"]}', "taxon"),
        ("?fields=colour", '{"ids": ["A"]}', "fields"),
    ],
    ids=range(10),
)
def test_a_bad_request_names_its_field(client, query, body, parameter):
    error = client.post(LOOKUP + query, body, "application/json").json()["error"]
    assert (error["status"], error["parameter"]) == (400, parameter)


def test_the_manuals_examples_run(site, tmp_path):
    output = run_examples("lists.md", site, tmp_path)
    assert '"accession":"P38398"' in output and "RPL3,-1.2,found,gene,P39023," in output
    assert "\nnucleolus\t2\t2\t2\t22\t" in output


def test_size_limits_hold_as_sent_and_unpacked(client, settings):
    bomb = gzip.compress(b"A" * 10**6) * 101
    assert (
        "larger than 100 MB when unpacked"
        in client.post(LOOKUP, bomb, "text/plain").json()["error"]["message"]
    )
    settings.DATA_UPLOAD_MAX_MEMORY_SIZE = 1000
    for address in (
        LOOKUP,
        "/api/v1/enrichment",
        "/api/v1/jobs",
        "/api/v1/similar",
        "/lists",
        "/predict",
        "/similar",
    ):
        response = client.post(address, {"file": SimpleUploadedFile("big", b"A" * 1001)})
        assert response.status_code == 413 and b"Send it in parts" in response.content


def test_a_visitors_rate_is_limited_and_the_hosts_is_not(client, settings):
    settings.SUBMISSION_RATE = 2

    def send(address):
        return client.post(LOOKUP, {"ids": IDS}, "application/json", REMOTE_ADDR=address)

    assert [send("192.0.2.61").status_code for _ in range(3)] == [200, 200, 429]
    page = client.get("/lists", REMOTE_ADDR="192.0.2.61")
    assert page.status_code == 429 and 0 < int(page["Retry-After"]) <= 60
    assert {send(address).status_code for address in ["192.0.2.62", *["127.0.0.1"] * 3]} == {200}
