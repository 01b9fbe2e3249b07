import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from locdb.pages.query_form import QueryForm
from locdb.search.conditions import FreeText, leaves
from locdb.search.query import Search
from tests import sample


def accessions(page):
    return [protein.accession for protein in page.context["page"].proteins]


def test_each_facet_leads_to_as_many_proteins_as_it_says(read):
    facets = read("/compartments/nucleus").context["facets"]
    assert list(facets) == ["Organism", "Compartment", "Reliability", "Evidence", "Locations"]
    for entry in (entry for entries in facets.values() for entry in entries if not entry["facet"].selected):
        assert read(entry["url"]).context["page"].total == entry["facet"].count


def test_a_filter_can_be_lifted(read):
    page = read("/search", compartment="nucleolus", taxon=4751)
    assert accessions(page) == ["P15646"]
    assert len(accessions(read(page.link("Remove the filter Fungi")))) == 4


def test_sorting_and_columns_hold_from_page_to_page(read):
    first = read(read("/search", columns=["length", "gene"]).link("Length"))
    second = read(first.link("Next"))
    lengths = [protein.length for page in (first, second) for protein in page.context["page"].proteins]
    assert len(lengths) == 32
    assert lengths == sorted(lengths, reverse=True)
    assert "Accession Gene Length P" in second.text
    assert accessions(read(second.link("Previous"))) == accessions(first)
    assert accessions(read(first.link("Length")))[0] == "P01858"


def test_the_download_and_the_api_call_give_the_same_list(read, client):
    page = read("/search", q="gene:RPL* OR actin", sort="-gene", columns="gene,curated_locations")
    rows = list(csv.DictReader(io.StringIO(client.get(page.link("CSV")).getvalue().decode())))
    assert list(rows[0]) == ["accession", "gene", "curated_locations"]
    results = client.get(page.link("a page at a time")).json()["results"]
    assert [row["accession"] for row in rows] == [row["accession"] for row in results] == accessions(page)
    assert len(rows) == 5


def test_a_list_selected_by_curation_shows_it(read):
    page = read("/search", compartment="peroxisome", evidence="experimental")
    assert "Catalase H. sapiens Cytoplasm? 3 Peroxisome" in page.text


def test_a_mended_typo_is_owned_up_to(read):
    assert (
        "Nothing matched “nucleophosmni”, so this shows nucleophosmin"
        in read("/search", q="nucleophosmni").text
    )


def test_no_hits(read):
    page = read("/search", q="qqqqqq")
    assert "Nothing in release sample matches." in page.text
    assert "Download this result" not in page.text


@pytest.mark.parametrize(
    ("query", "marked"),
    [("gene:TP53 AND (ri:9", "(ri:9"), ("gene:A AND compartmnt:x OR b", "compartmnt:x"), ("gene:A AND", "…")],
)
def test_a_syntax_error_is_pointed_at(read, query, marked):
    assert read("/search", status=400, q=query).context["marked"][1] == marked


def test_a_bad_parameter_is_named(read):
    assert "min_ri: “11” is not a whole number from 1 to 10" in read("/search", status=400, min_ri=11).text


def test_an_older_release_keeps_its_answers_and_its_links(read):
    next_page = read("/search").link("Next")
    sample.publish_entries({sample.HUMAN: [sample.entry(sample.HUMAN, "P04637", name="Renamed")]})
    assert "Renamed" in read("/proteins/P04637").text
    old = read(read("/compartments/nucleoplasm", release="sample").link("P04637"))
    assert "Cellular tumor antigen p53" in old.text
    assert "Renamed" in read(old.link("Follow the current release")).text
    assert read(next_page).context["page"].total == 32


def test_the_form_writes_the_query(read):
    page = read("/search/advanced", gene="RPL*, NOP1", compartment="nucleolus", ri=8, organism="9606", run=1)
    query = "(gene:RPL* OR gene:NOP1) AND taxon:9606 AND compartment:nucleolus AND ri:[8 TO *]"
    assert page.context["search"].q == query
    assert accessions(page) == ["P39023"]
    both = {"compartment": ["nucleus", "cytoplasm"], "join": "AND", "excluded": "nucleolus", "longest": 900}
    assert accessions(read("/search/advanced", **both, run=1)) == ["P04637"]
    assert "This is below the least length." in read("/search/advanced", shortest=9, longest=3, run=1).text


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.text('ab1 \\"“”:()[]-+/~^<', min_size=1) | st.sampled_from(["AND", "or", "TO", "a OR b"]))
def test_what_is_typed_in_the_form_stays_a_value(text):
    form = QueryForm({"name": text, "gene": text, "basis": "sequence"})
    assert form.is_valid()
    terms = leaves(Search.from_params({"q": form.query()}).condition)
    assert not any(isinstance(term, FreeText) for term in terms)
