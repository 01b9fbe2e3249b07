"""The main journeys, in Chromium on a real server."""

import re

import pytest

from tests.browser import PAGES, PHONE, assert_accessible, expect


def test_from_a_suggestion_to_the_evidence_by_keyboard(page):
    page.goto("/")
    page.get_by_role("searchbox").press_sequentially("nop")
    expect(page.get_by_role("link", name="NOP1 rRNA")).to_be_visible()
    assert_accessible(page)
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_contain_text("fibrillarin")
    expect(page.get_by_role("group", name="A budding yeast cell")).to_be_visible()
    expect(page.get_by_role("group", name="The nucleus, enlarged")).to_contain_text("Nucleolus 97%")
    page.get_by_text("Nearest training protein").first.click()
    expect(page.get_by_text("similarity of 12.5")).to_be_visible()


@pytest.mark.parametrize(
    "options", [{}, {"java_script_enabled": False, "viewport": PHONE}], ids=["desktop", "bare phone"]
)
def test_from_the_drawing_to_a_filtered_download(open_page, options):
    page = open_page(**options)
    page.goto("/")
    page.get_by_role("link", name="Mitochondrion 3").click()
    page.get_by_role("navigation", name="Filters").get_by_role("link", name="Saccharomyces").click()
    page.get_by_role("link", name="Reliability", exact=True).click()
    page.get_by_text("Columns", exact=True).click()
    page.get_by_label("Basis").check()
    page.get_by_role("button", name="Show these columns").click()
    expect(page.locator("tbody tr")).to_have_text([re.compile("HSP60.*Own entry", re.S), re.compile("CTA1")])
    page.get_by_text("Download this result").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="TSV").click()
    assert [line.split("\t")[1] for line in download.value.path().read_text().splitlines()] == [
        "gene",
        "HSP60",
        "CTA1",
    ]
    page.reload()
    page.get_by_label("Search within these filters").fill("catalase")
    page.keyboard.press("Enter")
    expect(page.locator("tbody th")).to_have_text(["P15202"])


def test_the_advanced_form_writes_a_query_that_can_be_edited(page):
    page.goto("/search/advanced")
    page.get_by_label("Genes").fill("RPL*")
    page.get_by_label("Nucleolus").check()
    expect(page.get_by_label("The query")).to_have_text("gene:RPL* AND compartment:nucleolus")
    page.get_by_role("button", name="Find proteins").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("2 proteins")
    page.get_by_role("searchbox").fill("gene:RPL* AND (taxon:4751")
    page.keyboard.press("Enter")
    expect(page.locator("mark")).to_have_text("(taxon:4751")
    assert_accessible(page)


def test_comparing_proteomes_without_javascript(open_page):
    page = open_page(java_script_enabled=False)
    page.goto("/proteomes")
    page.get_by_label("Compare UP000002311").check()
    page.get_by_label("Compare UP000000625").check()
    page.get_by_role("button", name="Compare those ticked").click()
    page.get_by_role("row", name="Periplasm").get_by_role("link").click()
    page.get_by_role("link", name="P0AEX9").click()
    expect(page.get_by_role("group", name="A prokaryotic cell with two membranes")).to_be_visible()


def test_every_page_is_accessible_and_fits_a_phone(page):
    # In one tab, since a new one costs more than a page does.
    for address in PAGES:
        assert page.goto(address).ok
        # What is folded away is checked too. Menus are left shut, since they lie over the page.
        page.evaluate("document.querySelectorAll('details:not(.menu)').forEach(each => each.open = true)")
        assert_accessible(page)
