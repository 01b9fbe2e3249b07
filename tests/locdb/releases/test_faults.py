"""Real commands on a real PostgreSQL, beside a running site. After each fault the published release is served
whole, and the same command finishes the job."""

import os
import signal
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import httpx
import pytest
from msgspec.structs import replace

from locdb.servers.cluster import Cluster
from tests.locdb.releases.warm import WarmCommands
from tests.processes import wait_for

# Runs `action` when the build reaches a function for the given time.
FAULT = """
import os, pkgutil, signal
module, calls = pkgutil.resolve_name("{module}"), []
real = getattr(module, "{function}")
def faulty(*arguments):
    calls.append(1)
    if len(calls) == {call}:
        {action}
    return real(*arguments)
setattr(module, "{function}", faulty)
"""
DIE = "os.kill(os.getpid(), signal.SIGKILL)"


def fault(name, action=DIE, call=1):
    module, function = name.rsplit(".", 1)
    return FAULT.format(module=module, function=function, action=action, call=call)


class Site:
    def __init__(self, installation, url, path):
        self.installation, self.client, self.path = installation, httpx.Client(base_url=url, timeout=60), path
        self.commands = WarmCommands(installation)

    def run(self, command):
        codes, output = self.commands.run(command)
        assert codes == [0], output

    def build(self, name, path=None):
        return "build", path or self.path, "--method=go-aa", "--proteome-id", name, "--release", name

    def served(self):
        """The published release's name, once its rows and its download are seen to agree."""
        reply = self.client.get("/api/v1/proteins?size=500&fields=accession").raise_for_status()
        name = reply.headers["X-Release"]
        manifest = self.client.get(f"/downloads/{name}/manifest.json").raise_for_status().json()
        assert len(reply.json()["results"]) == manifest["proteins"] == 9 * len(manifest["proteomes"])
        return name


@pytest.fixture(scope="module")
def site(new_installation, fasta, proteins):
    installation, path = new_installation(), fasta(proteins)
    with installation.serving("--no-worker", "--processes=1") as url:
        assert httpx.get(f"{url}/readyz").status_code == 503
        site = Site(installation, url, path)
        with closing(site.commands):
            site.run(site.build("first"))
            yield site


def test_a_build_killed_at_each_stage_in_turn(site):
    before, shards = site.served(), site.installation.home / "shards"

    def killed_at(function, call=1):
        assert site.commands.run(site.build("killed"), prelude=fault(function, call=call))[0] == [-9]
        assert site.served() == before

    killed_at("locdb.shards._save", call=4)
    damaged, emptied, kept = sorted(shards.glob("*/*.parquet"))
    damaged.write_bytes(damaged.read_bytes()[:200] + bytes(20) + damaged.read_bytes()[220:])
    emptied.write_bytes(b"")
    written = kept.stat().st_mtime_ns
    killed_at("locdb.catalogue.loading._copy", call=3)
    assert kept.stat().st_mtime_ns == written
    killed_at("locdb.releases.downloads._describe")
    killed_at("locdb.releases.publishing.index_build")
    killed_at("locdb.releases.publishing.publish")
    site.run(site.build("killed"))
    assert site.served() == "killed"


def test_two_builds_at_once_both_count(site):
    assert site.commands.run(site.build("left"), site.build("right"))[0] == [0, 0]
    manifest = site.client.get(f"/downloads/{site.served()}/manifest.json").json()
    assert {"first", "left", "right"} <= {each["id"] for each in manifest["proteomes"]}


def test_one_fault_after_another(site, fasta, proteins, tmp_path):
    """Each stops the build a little later than the last."""
    cluster, before = Cluster(site.installation.home / "postgres"), site.served()
    unseen = fasta([replace(proteins[0], sequence=proteins[0].sequence + "W"), *proteins[1:]])
    build = site.build("unlucky", unseen)

    def fails(cause, prelude):
        codes, output = site.commands.run(build, prelude=f"import os, pathlib, signal, time\n{prelude}")
        assert codes == [1] and cause in output
        assert wait_for(lambda: site.client.get("/readyz").is_success) and site.served() == before

    fails("not on the PATH", "import shutil; shutil.which = lambda name: None")
    (tmp_path / "mmseqs").write_text("#!/bin/sh\nkill -9 $$\n")
    (tmp_path / "mmseqs").chmod(0o755)
    fails("failed with status -9", f"os.environ['PATH'] = '{tmp_path}'")
    stop = f"os.kill({cluster.server_pid()}, signal.SIGQUIT); time.sleep(1)"
    fails("PostgreSQL failed", fault("locdb.catalogue.loading._copy", stop, call=2))
    full = "return real(*arguments) | {'tsv': pathlib.Path('/dev/full')}"
    fails("the disk is full", fault("locdb.releases.downloads._paths", full))
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        fails("search server", f"from django.conf import settings; settings.ELASTICSEARCH_URL = '{url}'")
    site.run(build)
    assert site.served() == "unlucky"


def test_the_database_crashing_under_traffic(site):
    cluster, statuses = Cluster(site.installation.home / "postgres"), []
    crashed = cluster.server_pid()

    def visit(number):
        if number == 12:
            os.kill(crashed, signal.SIGKILL)
        statuses.append(site.client.get(["/api/v1/proteins", "/proteomes"][number % 2]).status_code)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(visit, range(40)))
    assert set(statuses) <= {200, 503}
    wait_for(lambda: site.client.get("/readyz").is_success and cluster.answers())
    assert site.served() and cluster.server_pid() != crashed


def test_backup_and_restore(site, installation, tmp_path):
    backup, name = tmp_path / "backup", site.served()
    site.run(("backup", backup))
    assert backup.stat().st_mode & 0o077 == 0
    assert "holds proteomes" in site.commands.run(("restore", backup))[1]
    assert f"with {name} published" in installation.run("restore", backup)
    manifests = [
        max(each.home.glob("downloads/releases/*/manifest.json"), key=lambda path: int(path.parent.name))
        for each in (installation, site.installation)
    ]
    assert manifests[0].read_text() == manifests[1].read_text()  # and so every download's checksum
    doctor = installation.start("doctor", stdout=subprocess.PIPE)
    problems = [line for line in doctor.communicate()[0].splitlines() if not line.startswith("ok")]
    assert doctor.returncode == 1 and len(problems) == 1 and "locdb reference" in problems[0]
