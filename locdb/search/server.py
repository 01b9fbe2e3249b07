"""A local Elasticsearch, for trying locdb out and for its tests. Its data lasts only while it runs."""

import hashlib
import logging
import os
import re
import shutil
import subprocess
import tempfile
import time
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import httpx
from filelock import FileLock

from loaders.errors import LocdbError
from locdb.servers.programs import conda_environment, shared_cache, unprivileged_user

VERSION = "9.1.5"
ARTIFACT = f"org.elasticsearch.distribution.integ-test-zip:elasticsearch:{VERSION}:zip"
SHA256 = "44d43090e4e17147500ed1601c1f5688ba9a4806c8111e2367f2953235335dd9"
JAVA_VERSIONS = range(21, 26)
START_TIMEOUT = 300  # seconds
CONFIGURATION = """
discovery.type: single-node
network.host: 127.0.0.1
http.port: 0
transport.port: 0
node.portsfile: true
xpack.security.enabled: false
cluster.routing.allocation.disk.threshold_enabled: false
path.data: {folder}/data
path.logs: {folder}/logs
"""
# The pipe closes however this process ends, and then the shell ends the server's process group.
TETHER = 'exec 3<&0; (read -r _ <&3; kill 0) & exec bash "$0" </dev/null'

logger = logging.getLogger(__name__)


@contextmanager
def running(heap: str = "512m") -> Iterator[str]:
    """The server's address on loopback, once it is installed and ready."""
    java = _java_home()
    home = _installed(java)
    with tempfile.TemporaryDirectory(prefix="search-", dir=shared_cache()) as name:
        folder, identity = Path(name), dict[str, Any]()
        (folder / "tmp").mkdir()
        shutil.copytree(home / "config", folder / "config")
        (folder / "config" / "elasticsearch.yml").write_text(CONFIGURATION.format(folder=folder))
        if os.geteuid() == 0:  # which Elasticsearch refuses
            user = unprivileged_user()
            identity = {"user": user.pw_uid, "group": user.pw_gid, "extra_groups": []}
            for path in (folder, *folder.rglob("*")):
                os.chown(path, user.pw_uid, user.pw_gid)
        environment = {
            "PATH": os.defpath,
            "ES_JAVA_HOME": str(java),
            "ES_JAVA_OPTS": f"-Xms{heap} -Xmx{heap} -XX:-AlwaysPreTouch -XX:-HeapDumpOnOutOfMemoryError",
            "ES_PATH_CONF": str(folder / "config"),
            "ES_TMPDIR": str(folder / "tmp"),
        }
        command = ["bash", "-c", TETHER, str(home / "bin" / "elasticsearch")]
        with (
            (folder / "output").open("wb") as output,
            subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=output,
                stderr=output,
                cwd=folder,
                env=environment,
                start_new_session=True,
                **identity,
            ) as server,
        ):
            yield _address(server, folder)


def _address(server: subprocess.Popen[bytes], folder: Path) -> str:
    ports, deadline = folder / "logs" / "http.ports", time.monotonic() + START_TIMEOUT
    while not ports.exists():
        if server.poll() is not None or time.monotonic() > deadline:
            lines = (folder / "output").read_text().splitlines()
            last_lines = "\n".join([line for line in lines if line and not line.startswith("\t")][-8:])
            raise LocdbError(f"Elasticsearch did not start:\n{last_lines}")
        time.sleep(0.1)
    url = f"http://{ports.read_text().split()[0]}"
    httpx.get(f"{url}/_cluster/health?wait_for_status=green", timeout=START_TIMEOUT, trust_env=False)
    return url


def _java_home() -> Path:
    homes = [Path(named) for name in ("ES_JAVA_HOME", "JAVA_HOME") if (named := os.environ.get(name))]
    for home in (*homes, *Path("/usr/lib/jvm").glob("*")):
        release = (home / "release").read_text() if (home / "release").exists() else ""
        if (match := re.search(r'JAVA_VERSION="(\d+)', release)) and int(match[1]) in JAVA_VERSIONS:
            return home
    return conda_environment("java-21", ["openjdk 21.*"]) / "lib" / "jvm"


def _installed(java: Path) -> Path:
    home = shared_cache() / f"elasticsearch-{VERSION}"
    with FileLock(shared_cache() / "elasticsearch.lock"):
        if not home.exists():
            logger.info("Installing Elasticsearch %s in %s", VERSION, home)
            with tempfile.TemporaryDirectory(dir=shared_cache()) as draft:
                with zipfile.ZipFile(_download(Path(draft), java)) as archive:
                    archive.extractall(draft)
                (Path(draft) / home.name).rename(home)
    return home


def _download(folder: Path, java: Path) -> Path:
    """Through Maven, which knows the mirrors and proxies that the user has set up."""
    maven, environment = shutil.which("mvn"), dict(os.environ)
    if maven is None:
        maven = str(conda_environment("maven", ["maven 3.9.*", "openjdk 21.*"]) / "bin" / "mvn")
        environment["JAVA_HOME"] = str(java)
    command = [maven, "-B", "-q", "dependency:copy", f"-Dartifact={ARTIFACT}", f"-DoutputDirectory={folder}"]
    result = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    archive = folder / f"elasticsearch-{VERSION}.zip"
    if result.returncode:
        raise LocdbError(f"Maven could not fetch {ARTIFACT}:\n{(result.stdout + result.stderr)[:1000]}")
    if hashlib.sha256(archive.read_bytes()).hexdigest() != SHA256:
        raise LocdbError(f"{ARTIFACT} does not have the expected checksum")
    return archive
