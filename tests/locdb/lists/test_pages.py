"""The pages of lists, and their journeys in a browser."""

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from locdb.lists.models import SavedList
from tests import sample
from tests.browser import assert_accessible, expect


def save(client, ids):
    return client.post("/lists", {"ids": ids}).url


def test_a_list_expires(client, release):
    address = save(client, "TP53")
    assert client.get(address).status_code == 200
    SavedList.objects.update(expires=timezone.now())
    assert client.get(address).status_code == 404
    save(client, "INS")
    assert SavedList.objects.count() == 1


def test_full_storage_refuses_and_keeps_the_text(client, release, settings):
    settings.LIST_STORAGE = 10
    response = client.post("/lists", {"ids": "TP53"})
    assert (
        response.status_code == 503
        and b"no room" in response.content
        and b"TP53</textarea>" in response.content
    )


def test_forms_need_their_token(release):
    for address in ("/lists", "/predict", "/similar"):
        assert Client(enforce_csrf_checks=True).post(address, {"ids": "TP53"}).status_code == 403


def test_an_upload_to_another_page_is_limited_too(release, settings):
    settings.DATA_UPLOAD_MAX_MEMORY_SIZE = 1000
    client = Client(enforce_csrf_checks=True)
    client.get("/lists")
    with sample.ONTOLOGY_FILE.open("rb") as file:
        assert client.post("/", {"file": file}).status_code == 400


def test_queries_do_not_grow_with_the_rows(client, release):
    def queries(ids):
        address = save(client, ids)
        with CaptureQueriesContext(connection) as made:
            assert client.get(address).status_code == 200
        return len(made)

    everything = " ".join(row[0] for rows in sample.TABLES.values() for row in rows)
    assert queries(everything) >= queries("TP53") == queries(everything)


@pytest.mark.parametrize(
    "options", ["column=99&page=x&status=y&format=z", "column=-1&taxon=x", "proteome=%27"]
)
def test_odd_options_break_nothing(client, release, options):
    address = save(client, "TP53")
    assert {client.get(f"{each}?{options}").status_code for each in (address, f"{address}/enrichment")} <= {
        200,
        400,
    }


def test_paste_a_list_and_test_its_enrichment(page):
    page.goto("/lists")
    assert_accessible(page)
    page.get_by_label("Identifiers", exact=True).fill("NPM1, RPL3, RPL23, 2-Sep, <i>x</i>y, P04637-2")
    page.get_by_role("button", name="Annotate").click()
    rows = page.locator("tbody")
    expect(rows).to_contain_text(
        ["Nucleolus", "Ambiguous", "P62829", "Did you mean SEPTIN2", "i>x</i>y", "canonical"]
    )
    assert_accessible(page)
    page.get_by_role("link", name="Ambiguous: 1").click()
    expect(rows).to_have_count(1)
    page.get_by_label("Organism").select_option(sample.HUMAN)
    page.get_by_role("button", name="Update").click()
    expect(page.get_by_role("link", name="One protein: 4")).to_be_visible()

    page.get_by_role("link", name="Enrichment").click()
    expect(page.locator("tbody tr").first).to_contain_text("Nucle")
    expect(page.locator("img.figure")).not_to_have_js_property("naturalWidth", 0)
    assert_accessible(page)
    with page.expect_download() as download:
        page.get_by_role("link", name="SVG").click()
    assert "Nucleolus" in download.value.path().read_text()
    address = page.url
    page.get_by_role("button", name="Delete this list").click()
    assert page.goto(address).status == 404


def test_upload_a_table_without_javascript(open_page):
    page = open_page(java_script_enabled=False)
    page.goto("/lists")
    page.get_by_role("button", name="Annotate").click()
    expect(page.get_by_text("Paste some identifiers, or choose a file.")).to_be_visible()
    table = {"name": "hits.csv", "mimeType": "text/csv", "buffer": b"Bait,Accession,Ratio\nINS,P04637,-2\n"}
    page.locator("[name=file]").set_input_files(table)
    page.get_by_role("button", name="Annotate").click()
    expect(page.locator("tbody")).to_contain_text("TP53")
    page.get_by_label("Column of identifiers").select_option(label="Bait")
    page.get_by_role("button", name="Update").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").click()
    assert download.value.path().read_text().splitlines()[1].startswith("INS,P04637,-2,found,gene,P01308,")
    page.get_by_role("button", name="Delete this list").click()
