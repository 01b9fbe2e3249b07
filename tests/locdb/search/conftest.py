import os

import pytest

from locdb.search import backends, elastic, facets, server, spelling


@pytest.fixture(scope="session")
def search_url():
    """A real Elasticsearch. TEST_ELASTICSEARCH_URL saves starting one; its locdb index gets deleted."""
    if url := os.environ.get("TEST_ELASTICSEARCH_URL"):
        yield url
    else:
        with server.running() as url:
            yield url


@pytest.fixture(autouse=True)
def forget(monkeypatch):
    """Each test asks the servers anew, and waits for them however busy the machine is."""

    def clear():
        for remembered in (backends.counts, backends.organisms, facets._facets, spelling.known_word):
            remembered.cache_clear()
        elastic._verdicts.clear()

    monkeypatch.setattr(elastic, "TIMEOUT", 120)
    clear()
    return clear
