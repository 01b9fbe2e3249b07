"""The index as a view of PostgreSQL: filling it, and doing without it."""

import socket
from io import StringIO

import pytest
from django.core.management import call_command

from loaders.errors import LocdbError
from locdb.search import elastic, indexing
from locdb.search.query import Search
from locdb.search.results import facets, find
from tests import sample
from tests.processes import free_port

SEARCH = Search(q="protein")


@pytest.fixture
def indexed(release, search_url, settings):
    settings.ELASTICSEARCH_URL = search_url
    call_command("reindex", stdout=StringIO())
    return find(release, SEARCH, 100)


def test_a_lost_index_is_noticed_and_rebuilt_from_postgresql(release, indexed, forget):
    assert indexed.backend == "elasticsearch"
    indexing.delete_index()
    without = find(release, SEARCH, 100)
    assert (without.backend, without.ids) == ("postgresql", indexed.ids)
    with pytest.raises(LocdbError, match="holds 0 of 32 proteins"):
        indexing.status(release)
    call_command("reindex", "--fresh", stdout=StringIO())
    forget()
    assert find(release, SEARCH, 100) == indexed
    assert indexing.status(release).startswith("Elasticsearch 9")


def test_an_index_that_lacks_a_build_is_not_asked(release, indexed, forget):
    indexing.drop_build(release.builds.get(proteome=sample.YEAST))
    forget()
    page = find(release, SEARCH, 100)
    assert (page.backend, page.ids, page.total) == ("postgresql", indexed.ids, indexed.total)


def test_a_cursor_outlives_the_server_and_a_new_release(release, indexed, settings):
    first = find(release, SEARCH, 4)
    later = sample.publish_entries({sample.HUMAN: [sample.entry(sample.HUMAN, "X1", name="Protein")]})
    assert find(later, SEARCH).proteins[0].accession == "X1"
    assert first.ids + find(release, SEARCH, 100, first.next_cursor).ids == indexed.ids
    settings.ELASTICSEARCH_URL = f"http://127.0.0.1:{free_port()}"
    assert first.ids + find(release, SEARCH, 100, first.next_cursor).ids == indexed.ids


def test_a_server_that_hangs_is_waited_for_once(release, settings, monkeypatch, caplog):
    monkeypatch.setattr(elastic, "TIMEOUT", 0.05)
    monkeypatch.setattr(elastic, "RECHECK", 600)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        settings.ELASTICSEARCH_URL = f"http://127.0.0.1:{silent.getsockname()[1]}"
        assert find(release, SEARCH).total and facets(release, SEARCH)["compartment"]
    assert caplog.text.count("The search server failed") == 1


@pytest.mark.parametrize("url", ["http://127.0.0.1:{}", "localhost"])
def test_a_build_fails_plainly_without_its_server(release, settings, url):
    settings.ELASTICSEARCH_URL = url.format(free_port())
    with pytest.raises(LocdbError, match="ELASTICSEARCH_URL"):
        indexing.index_build(release.builds.first())
    assert find(release, SEARCH).backend == "postgresql"
