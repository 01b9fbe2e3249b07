import json
import logging
import ssl
import subprocess
from pathlib import Path
from string import Template
from urllib.parse import urlsplit

import httpx
from django.conf import settings
from django.db import connection
from django.http import HttpResponse
from django.urls import include, path

from locdb.servers.logs import JsonFormatter
from locdb.servers.middleware import limit_statements
from tests.processes import Installation, free_port, wait_for

ROOT = Path(__file__).parents[3]


def slow(request, secret):
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_sleep(600)")
    return HttpResponse()


def test_defaults_are_safe(site):
    assert httpx.get(f"{site}/readyz").json() == {"status": "ok", "release": "sample"}
    assert "default-src 'self'" in httpx.get(site).headers["Content-Security-Policy"]
    assert httpx.get(site, headers={"Host": "elsewhere.example"}).status_code == 400
    assert "URLconf" not in httpx.get(f"{site}/no/such/page").text
    assert len(settings.SECRET_KEY) >= 50
    assert (settings.LOCDB_HOME / "secret-key").stat().st_mode & 0o077 == 0


def test_a_taken_port_is_named(site):
    errors = Installation(settings.LOCDB_HOME).run("serve", "--port", urlsplit(site).port, fails=True)
    assert "Choose another --port" in errors


def test_a_slow_query_is_ended_and_logged_without_its_address(db, client, settings, caplog):
    settings.STATEMENT_TIMEOUT, settings.LOG_FORMAT = 0.05, "json"
    settings.ROOT_URLCONF = (path("slow/<secret>", slow), path("", include("locdb.urls")))
    limit_statements(connection)  # undone with the test's transaction
    with caplog.at_level(logging.INFO):
        response = client.get("/slow/hunter2")
    assert response.status_code == 503
    lines = [
        json.loads(JsonFormatter().format(each)) for each in caplog.records if each.name == "locdb.requests"
    ]
    assert (lines[-1]["route"], lines[-1]["status"]) == ("slow/<secret>", 503)


def test_production_settings_behind_real_nginx(django_db_setup, tmp_path):
    """With the variables of deploy/systemd/locdb.env, and the sample's server as an outside one."""
    lines = (ROOT / "deploy/systemd/locdb.env").read_text().splitlines()
    variables = dict(line.split("=", 1) for line in lines if line.startswith("LOCDB_") and "HOME" not in line)
    outside = f"postgresql://locdb@/postgres?host={connection.settings_dict['HOST']}"
    locdb = Installation(settings.LOCDB_HOME, **variables, DATABASE_URL=outside, LOCDB_RATE_LIMIT="3")
    assert "no issues" in locdb.run("check", "--deploy", "--fail-level=WARNING")

    key = ["-newkey", "rsa:2048", "-nodes", "-keyout", "privkey.pem", "-out", "fullchain.pem"]
    subject = ["-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run(["openssl", "req", "-x509", *key, *subject], cwd=tmp_path, check=True, capture_output=True)
    plain, secure, host = free_port(), free_port(), variables["LOCDB_ALLOWED_HOSTS"]
    with locdb.serving("--no-worker", "--processes=1") as url:
        server = Template((ROOT / "deploy/nginx.conf.template").read_text()).safe_substitute(
            LOCDB_HOSTNAME=host, LOCDB_UPSTREAM=urlsplit(url).netloc, LOCDB_CERTIFICATES=tmp_path
        )
        for port, free in ((80, plain), (443, secure)):
            server = server.replace(f"listen {port}", f"listen 127.0.0.1:{free}")
        folders = "".join(
            f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        )
        main = "daemon off; master_process off; pid pid; events {}"
        (tmp_path / "nginx.conf").write_text(f"{main} http {{ access_log off; {folders}\n{server} }}")
        with subprocess.Popen(["nginx", "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]) as nginx:
            try:
                trust = ssl.create_default_context(cafile=tmp_path / "fullchain.pem")
                visitor = httpx.Client(
                    base_url=f"https://127.0.0.1:{secure}", headers={"Host": host}, verify=trust
                )
                assert "max-age" in wait_for(lambda: visitor.get("/")).headers["Strict-Transport-Security"]
                assert visitor.get(f"http://127.0.0.1:{plain}/").headers["Location"] == f"https://{host}/"
                assert (
                    visitor.get("/downloads/sample/manifest.json", headers={"Range": "bytes=0-1"}).text
                    == "{\n"
                )
                assert visitor.get("/api/v1/proteins?size=1").json()["next"].startswith(f"https://{host}/")
                # The limit counts the address that nginx saw, whatever the visitor says.
                claims = [{"X-Forwarded-For": f"192.0.2.{number}"} for number in range(3)]
                assert [visitor.get("/api/v1/releases", headers=each).status_code for each in claims] == [
                    200,
                    200,
                    429,
                ]
            finally:
                nginx.terminate()
