import csv
import io
import json

import pytest
from django.db import connection

from loaders.fasta import parse_fasta
from locdb.exports import PROTEIN_COLUMNS, flat_row
from locdb.releases import publishing
from tests import sample

pytestmark = pytest.mark.usefixtures("release")
LIST, STREAM = "/api/v1/proteins", "/api/v1/proteins/stream"
ENTRIES = {pair[0].accession: pair for pairs in sample.entries().values() for pair in pairs}


def follow(client, url):
    while url:
        page = client.get(url).json()
        yield page
        url = page["next"]


def test_rows_equal_those_that_predict_writes(client):
    rows = client.get(LIST, {"size": 100}).json()["results"]
    assert len(rows) == len(ENTRIES)
    for row in rows:
        known = {name: row[name] for name in ("proteome", "curated_locations", "experimental_locations")}
        expected = flat_row(*ENTRIES[row["accession"]], **known)
        assert list(row.items()) == [(name, expected[name]) for name in PROTEIN_COLUMNS]


def test_a_protein_comes_with_all_its_evidence(client):
    protein = client.get(f"{LIST}/P04637").json()
    assert protein["sequence"] == ENTRIES["P04637"][0].sequence
    assert [call["compartment"] for call in protein["subnuclear_calls"]] == ["nucleoplasm", "pml-body"]
    assert protein["evidence"]["homologs"][0]["own_entry"] and protein["in_training_set"]
    assert {each["source"] for each in protein["curated"]} == {"GO", "UniProt"}


@pytest.mark.parametrize(
    ("typed", "matched_as"),
    [
        ("p04637", "accession"),
        ("P53_HUMAN", "entry-name"),
        ("Q15086", "secondary"),
        ("P04637-2", "canonical"),
    ],
)
def test_another_id_gives_the_current_entry_and_says_so(client, typed, matched_as):
    expected = {"accession": "P04637", "query": typed, "matched_as": matched_as, "release": "sample"}
    assert client.get(f"{LIST}/{typed}", {"fields": "accession"}).json() == expected


def test_a_demerged_accession_lists_both_entries(client):
    response = client.get(f"{LIST}/P29358")
    assert response.status_code == 300
    assert [client.get(url).json()["gene"] for url in response.json()["error"]["matches"]] == [
        "YWHAB",
        "YWHAG",
    ]


def test_private_ids_are_told_apart(client):
    one = [sample.entry(sample.HUMAN, accession) for accession in ("contig/1", "g1", "G1")]
    sample.publish_entries({"one": one, "two": [sample.entry(sample.YEAST, "g1", sequence="M" * 30)]})
    assert [client.get(f"{LIST}/{r.accession}?proteome=one").json()["accession"] for r, _ in one] == [
        "contig/1",
        "g1",
        "G1",
    ]
    assert client.get(f"{LIST}/g1", {"proteome": "two"}).json()["taxon"] == 559292
    assert client.get(f"{LIST}/g1").status_code == 300


@pytest.mark.parametrize("route", [LIST, STREAM])
def test_every_format_gives_the_same_proteins(client, route, monkeypatch):
    monkeypatch.setattr("locdb.search.results.STREAM_BATCH", 3)

    def text(format):
        response = client.get(
            route, {"compartment": "nucleolus", "fields": "gene,accession", "format": format}
        )
        assert response["X-Total-Results"] == "4"
        return response.getvalue().decode()

    rows = json.loads(text("json"))["results"]
    assert [row["gene"] for row in rows] == ["NPM1", "RPL3", "RPL23", "NOP1"]
    assert list(csv.DictReader(io.StringIO(text("csv")))) == rows
    assert list(csv.DictReader(io.StringIO(text("tsv")), delimiter="\t")) == rows
    sequences = [record.sequence for record in parse_fasta(text("fasta"), "response")]
    assert sequences == [ENTRIES[row["accession"]][0].sequence for row in rows]


def test_an_empty_stream_is_a_whole_file(client):
    assert json.loads(client.get(STREAM, {"taxon": 33090}).getvalue())["results"] == []
    assert client.get(STREAM, {"q": "zzz", "fields": "gene"}, HTTP_ACCEPT="text/csv").getvalue() == b"gene\n"


def test_a_stream_fails_if_its_release_is_dropped_midway(client, release, monkeypatch):
    monkeypatch.setattr("locdb.search.results.STREAM_BATCH", 3)
    pieces = iter(client.get(STREAM).streaming_content)
    next(pieces)
    release.proteins().filter(proteome=sample.E_COLI)._raw_delete("default")
    with pytest.raises(LookupError):
        list(pieces)


def test_a_cursor_keeps_to_its_release_until_that_is_dropped(client):
    first = sample.publish_entries(
        {"a": [sample.entry(sample.HUMAN, f"A{n}") for n in range(5)]}, "first", False
    )
    response = client.get(LIST, {"size": 2})
    url = response.json()["next"]
    assert response["Link"] == f'<{url}>; rel="next"'
    sample.publish_entries({"a": [sample.entry(sample.HUMAN, "B1")]}, "second")
    pages = list(follow(client, url))
    assert [row["accession"] for page in pages for row in page["results"]] == ["A2", "A3", "A4"]
    assert {(page["release"], page["total"]) for page in pages} == {("first", 5)}
    assert client.get(f"{LIST}/A0").status_code == 404
    assert client.get(f"{LIST}/A0", {"release": "first"})["X-Release"] == "first"
    assert client.get(f"{url}&release=second").json()["error"]["parameter"] == "cursor"
    assert client.get(f"{url}&sort=gene").json()["error"]["parameter"] == "cursor"
    publishing.drop([first])
    assert client.get(url).status_code == 410


@pytest.mark.parametrize("route", ["proteins", "proteins/P04637", "proteins/stream", "proteomes", "releases"])
def test_an_etag_holds_until_another_release_is_published(client, route):
    tag = client.get(f"/api/v1/{route}")["ETag"]
    assert client.get(f"/api/v1/{route}", HTTP_IF_NONE_MATCH=f"W/{tag}").status_code == 304
    assert client.get(f"/api/v1/{route}?format=tsv", HTTP_IF_NONE_MATCH=tag).status_code == 200
    sample.publish_entries({"new": [sample.entry(sample.HUMAN, "X1")]})
    assert client.get(f"/api/v1/{route}", HTTP_IF_NONE_MATCH=tag).status_code == 200


def test_a_mended_query_is_named_in_every_format(client):
    assert client.get(LIST, {"q": "isnulin"}).json()["corrected_query"] == "insulin"
    table = client.get(STREAM, {"q": "isnulin", "format": "tsv", "fields": "gene"})
    assert (table["X-Corrected-Query"], table.getvalue()) == ("insulin", b"gene\nINS\n")


@pytest.mark.parametrize(
    ("url", "status", "details"),
    [
        ("proteins?q=gene:a+AND+(b&format=tsv", 400, {"parameter": "q", "position": 11}),
        ("proteins/stream?compartmnet=nucleus", 400, {"parameter": "compartmnet"}),
        ("proteins?fields=gene,nope", 400, {"parameter": "fields"}),
        ("proteins?size=5001", 400, {"parameter": "size"}),
        ("proteins?cursor=abc", 400, {"parameter": "cursor"}),
        ("proteins?format=xml", 400, {"parameter": "format"}),
        ("proteins?release=%00", 404, {}),
        ("proteins/Q00000", 404, {}),
        ("nowhere", 404, {}),
    ],
)
def test_every_error_has_one_format(client, url, status, details):
    response = client.get(f"/api/v1/{url}")
    error = response.json()["error"]
    assert error.pop("message") and error.pop("code")
    assert (response.status_code, error) == (status, {"status": status, **details})


def test_a_query_that_times_out_is_an_error_to_retry(client, monkeypatch):
    monkeypatch.setattr("locdb.search.postgres.where", lambda *_: "pg_sleep(60) IS NULL")
    connection.cursor().execute("SET LOCAL statement_timeout = 1000")
    response = client.get(LIST, {"q": "slow"})
    assert (response.status_code, response.json()["error"]["code"]) == (503, "timeout")
    assert response["Retry-After"]


def test_other_sites_may_read(client):
    response = client.get(client.get(f"{LIST}/?size=1")["Location"], HTTP_ORIGIN="https://lab.example")
    assert response["Access-Control-Allow-Origin"] == "*" and len(response.json()["results"]) == 1
    assert "X-Total-Results" in response["Access-Control-Expose-Headers"]
    assert client.delete(f"{LIST}/P04637").json()["error"]["status"] == 405
