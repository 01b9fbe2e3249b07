import httpx


def test_health_and_readiness(site):
    assert httpx.get(f"{site}/healthz").json() == {"status": "ok"}
    assert httpx.get(f"{site}/readyz").json() == {"status": "ok", "release": "sample"}
