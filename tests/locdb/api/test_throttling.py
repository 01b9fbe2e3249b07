from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import pytest

from locdb.api import throttling


@pytest.fixture
def ask(client, release, settings, tmp_path):
    settings.LOCDB_HOME, settings.RATE_LIMIT = tmp_path, 2

    def statuses(*clients):
        """Each client is the peer's address, after any forwarded ones."""
        metas = [
            {"REMOTE_ADDR": peer, **({"HTTP_X_FORWARDED_FOR": forwarded} if forwarded else {})}
            for forwarded, _, peer in (each.rpartition(",") for each in clients)
        ]
        return [client.get("/api/v1/releases", **meta).status_code for meta in metas]

    return statuses


def test_past_the_limit_a_client_is_told_how_long_to_wait(ask, client, monkeypatch):
    monkeypatch.setattr(throttling.time, "time", lambda: 1000.0)
    assert ask("192.0.2.1", "192.0.2.1", "192.0.2.2") == [200, 200, 200]
    monkeypatch.setattr(throttling.time, "time", lambda: 1045.5)
    refused = client.get("/api/v1/proteins", REMOTE_ADDR="192.0.2.1")
    assert (refused.status_code, refused["Retry-After"]) == (429, "15")
    assert refused.json()["error"]["code"] == "throttled"
    monkeypatch.setattr(throttling.time, "time", lambda: 1060.5)
    assert ask("192.0.2.1") == [200]


def test_a_forwarded_address_counts_only_behind_a_proxy(ask, settings):
    assert ask("a,192.0.2.1", "b,192.0.2.1", "c,192.0.2.1") == [200, 200, 429]
    settings.PROXIES = 1
    assert ask("a,192.0.2.7,127.0.0.1", "b,192.0.2.7,127.0.0.1", "c,192.0.2.7,127.0.0.1") == [200, 200, 429]
    assert ask("192.0.2.8,127.0.0.1") == [200]


def test_one_ipv6_network_is_one_client(ask):
    assert ask("2001:db8::1", "2001:db8::2", "2001:db8::3", "2001:db8:1::1") == [200, 200, 429, 200]


def test_the_machines_own_users_are_limited_only_on_request(ask, settings):
    assert ask(*["127.0.0.1"] * 3) == [200] * 3
    settings.LOCAL_RATE_LIMIT = 1
    assert ask("127.0.0.1", "127.0.0.1") == [200, 429]


def test_processes_share_one_count(settings, tmp_path):
    settings.LOCDB_HOME = tmp_path
    with ProcessPoolExecutor(3, get_context("fork")) as pool:
        waits = pool.map(throttling.seconds_to_wait, ["a"] * 900, [500] * 900, [3600] * 900, chunksize=50)
        assert list(waits).count(0) == 500
