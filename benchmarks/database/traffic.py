"""Requests to a real `locdb serve` over loopback."""

import json
import random
import re
import statistics
import subprocess
import sys
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from urllib.parse import urlsplit

from locdb.catalogue.models import Release

SERVE = "from locdb import cli, settings; settings.ROOT_URLCONF = 'benchmarks.database.stock'; cli.main()"


class Site:
    def __init__(self, port: int, pid: int) -> None:
        self.port, self.pid = port, pid

    def connect(self) -> closing[HTTPConnection]:
        return closing(HTTPConnection("127.0.0.1", self.port))

    def latency(self, urls: Sequence[str]) -> tuple[float, float]:
        """The median and the 95th percentile in milliseconds, for one client."""
        times = []
        with self.connect() as connection:
            for url in urls:
                start = time.perf_counter()
                get(connection, url)
                times.append(1000 * (time.perf_counter() - start))
        return statistics.median(times), statistics.quantiles(times, n=20, method="inclusive")[-1]

    def throughput(self, urls: Sequence[str], duration: float, clients: int = 4) -> float:
        def client(seed: int) -> int:
            generator, done = random.Random(seed), 0
            with self.connect() as connection:
                while time.perf_counter() < start + duration:
                    get(connection, generator.choice(urls))
                    done += 1
            return done

        start = time.perf_counter()
        with ThreadPoolExecutor(clients) as pool:
            return sum(pool.map(client, range(clients))) / (time.perf_counter() - start)

    def stream(self, url: str) -> float:
        """Rows a second."""
        with self.connect() as connection:
            start = time.perf_counter()
            connection.request("GET", url)
            response = connection.getresponse()
            rows = sum(piece.count(b"\n") for piece in iter(lambda: response.read(2**20), b"")) - 1
        assert rows == int(response.headers["X-Total-Results"])
        return rows / (time.perf_counter() - start)

    def memory(self) -> float:
        """The highest peak among the site's worker processes, in MB."""
        workers = Path(f"/proc/{self.pid}/task/{self.pid}/children").read_text().split()
        statuses = "".join(Path(f"/proc/{pid}/status").read_text() for pid in workers)
        return max(map(int, re.findall(r"VmHWM:\s+(\d+)", statuses))) / 1024

    def while_publishing(
        self, publish: Callable[[], object], urls: Sequence[str], duration: float
    ) -> Counter[str]:
        """32 clients page through results, and check each page against the release that it names."""
        seen: set[tuple[str, str, int, frozenset[str]]] = set()
        end = time.monotonic() + duration

        def client(seed: int) -> Counter[str]:
            generator, tally = random.Random(seed), Counter[str]()
            with self.connect() as connection:
                while time.monotonic() < end:
                    first = url = generator.choice(urls)
                    releases = set()
                    for _ in range(3):
                        tally["requests"] += 1
                        try:
                            page = json.loads(get(connection, url))
                        except (OSError, HTTPException):
                            tally["errors"] += 1
                            connection.close()
                            break
                        releases.add(page["release"])
                        seen.add(
                            (
                                page["release"],
                                first,
                                page["total"],
                                frozenset(r["proteome"] for r in page["results"]),
                            )
                        )
                        if not (url := relative(page["next"] or "")):
                            break
                    tally["mixed"] += len(releases) > 1
            return tally

        publisher = threading.Timer(duration / 4, publish)
        publisher.start()
        with ThreadPoolExecutor(32) as pool:
            outcome = sum(pool.map(client, range(32)), Counter[str]())
        publisher.join()
        names = {name for name, *_ in seen}
        held = {
            r.name: set(r.builds.values_list("proteome", flat=True))
            for r in Release.objects.filter(name__in=names)
        }
        outcome["mixed"] += sum(not proteomes <= held[name] for name, _, _, proteomes in seen)
        outcome["mixed"] += len({each[:3] for each in seen}) - len({each[:2] for each in seen})  # two totals
        outcome["releases"] = len(names)
        return outcome


def get(connection: HTTPConnection, url: str) -> bytes:
    connection.request("GET", url)
    response = connection.getresponse()
    body = response.read()
    if response.status != 200:
        raise HTTPException(f"{url}: {response.status} {body[:200]!r}")
    return body


def relative(url: str) -> str:
    return urlsplit(url)._replace(scheme="", netloc="").geturl()


@contextmanager
def serving(log: Path, environment: dict[str, str]) -> Iterator[Site]:
    command = [sys.executable, "-c", SERVE, "serve", "--port=0", "--no-worker"]
    with log.open("w") as output, subprocess.Popen(command, stderr=output, env=environment) as server:
        try:
            while not (address := re.search(r"127\.0\.0\.1:(\d+)", log.read_text())):
                assert server.poll() is None, log.read_text()
                time.sleep(0.1)
            yield Site(int(address[1]), server.pid)
        finally:
            server.terminate()
    # A fall-back to PostgreSQL, among other things, would show here.
    print(*log.read_text().splitlines()[1:6], sep="\n", file=sys.stderr)
