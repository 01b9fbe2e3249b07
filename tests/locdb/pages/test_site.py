"""What holds for every page."""

import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from locdb.catalogue.models import Pointer
from locdb.pages import taxon_tree
from locdb.pages.views import results
from tests import sample
from tests.browser import PAGES


def test_pages_hold_nothing_inline_and_load_nothing_from_elsewhere(read):
    for address in PAGES:
        for tag, attributes in read(address).tags:
            assert tag != "style"
            assert not any(name == "style" or name.startswith("on") for name in attributes), address
            if tag in ("script", "link", "img"):
                assert (attributes.get("src") or attributes["href"]).startswith("/static/")


def test_no_pages_query_count_grows_with_its_rows(client, release):
    def query_counts():
        counts = {}
        for address in [*PAGES, "/search?size=500&q=protein", "/search/suggestions?q=RPL"]:
            with CaptureQueriesContext(connection) as queries:
                assert client.get(address).status_code == 200
            counts[address] = len(queries)
        return counts

    # Each count is taken on a new release, of which nothing is cached.
    sample.publish_entries({})
    few = query_counts()
    taxa = (10090, 10116, 7227, 6239, 3702, 7955, 9031, 9913, 284812, 224308)
    more = {
        f"more{taxon}": [
            sample.entry(
                sample.HUMAN,
                f"X{taxon}-{n}",
                "",
                f"RPL{n}",
                "Actin protein",
                calls,
                "nucleus:IDA",
                taxon=taxon,
            )
            for n, calls in enumerate(["nucleus:9 nucleolus:8", "cytoplasm:4", "peroxisome:7"] * 2)
        ]
        for taxon in taxa
    }
    sample.publish_entries(more)
    many = query_counts()
    assert {address: (few[address], count) for address, count in many.items() if count > few[address]} == {}


@pytest.mark.parametrize(
    "address", ["/compartments", f"/proteomes/{sample.YEAST}", "/organisms/4751", "/compare"]
)
def test_each_count_links_to_that_many_proteins(read, address):
    links = [(text.strip("()"), url) for text, url in read(address).links if url.startswith("/compartments/")]
    counts = [(int(text), url) for text, url in links if text.isdigit()][::3]
    assert len(counts) > 5
    for count, url in counts:
        assert read(url).context["page"].total == count


def test_every_example_finds_something(read):
    for address in ("/", "/search/advanced"):
        examples = [url for _, url in read(address).links if url.startswith("/search?q=")]
        assert len(examples) > 3
        for url in examples:
            assert address != "/" or "Nothing in release" not in read(url).text
            read(url)


def test_the_taxonomy_keeps_forks_and_landmarks(read, monkeypatch):
    tree = re.search("Eukaryota.*K-12 4 proteins", read("/organisms").text)[0]
    assert re.sub(r" (\d+) proteins", r" \1,", tree) == (
        "Eukaryota 28, Opisthokonta 28, Metazoa 22, Mammalia 22, Homo sapiens 22, "
        "Fungi 6, Saccharomyces cerevisiae S288C 6, Bacteria 4, Escherichia coli K-12 4,"
    )
    monkeypatch.setattr(taxon_tree, "MOST_LEAVES", 1)
    assert "Eukaryota 28 proteins Bacteria 4 proteins" in read("/organisms").text


def test_a_comparison_names_what_it_lacks(read):
    page = read("/compare", proteome=[sample.YEAST, "UP1", sample.HUMAN])
    assert "no proteome UP1" in page.text
    assert "Mitochondrion 33.3% (2) 4.5% (1)" in page.text


@pytest.mark.parametrize(
    "address",
    [
        "/nothing",
        "/proteomes/x",
        "/compartments/x",
        f"/organisms/{10**30}",
        "/?release=x",
        "/search?cursor=x",
        "/proteins/a%00",
    ],
)
def test_what_is_not_there(read, address):
    assert "Not found" in read(address, status=404).text


def test_before_the_first_release(read):
    Pointer.objects.all().delete()
    assert "No release is published yet" in read("/").text
    assert "No release is published yet" in read("/proteins/P04637", status=503).text
    assert "Reliability index" in read("/methods").text


def test_a_search_that_takes_too_long_says_so(read, monkeypatch):
    def slow(*arguments, **options):
        connection.cursor().execute("SET LOCAL statement_timeout = 10; SELECT 1")
        connection.cursor().execute("SELECT pg_sleep(60)")

    monkeypatch.setattr(results, "find", slow)
    assert "That took too long" in read("/search", status=503).text
