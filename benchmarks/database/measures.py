"""The measures at one size. No timed request repeats another."""

import json
import os
import random
import resource
import subprocess
import sys
from collections.abc import Iterator
from itertools import product

from django.conf import settings
from django.db import connection

from benchmarks.database import loading, synthetic
from benchmarks.database.traffic import Site, get, relative, serving
from locdb.catalogue.words import words_of
from locdb.search.holdings import select
from predictors.compartments import COMPARTMENTS

API = "/api/v1/proteins"
DEEPEST_PAGE = 10_000
Figures = Iterator[tuple[str, str]]


def load(source: loading.Source, count: int) -> Figures:
    loading.grow(source, count - 1)
    steps = loading.add_proteome(source)
    rate, baseline = (
        source.proteome_size / time for time in (steps["load"], steps["rows"] + steps["bulk_create"])
    )
    yield "Load with indexes, proteins/s", f"{rate:,.0f}"
    yield "The same by `bulk_create`", f"{baseline:,.0f} ({rate / baseline:.1f}×)"
    yield "Of which making the rows, in both, s", f"{steps.pop('rows'):.1f}"
    del steps["bulk_create"]
    yield f"Adding a proteome ({', '.join(steps)}), s", " + ".join(f"{time:.1f}" for time in steps.values())
    yield (
        "Loader's peak memory with the source's proteins, MB",
        f"{resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024:.0f}",
    )
    yield (
        "PostgreSQL on disk, MB",
        f"{select('SELECT pg_database_size(current_database())')[0][0] / 1e6:,.0f}",
    )
    if settings.ELASTICSEARCH_URL:
        from locdb.search.documents import INDEX, client

        size = client().indices.stats(index=INDEX)["_all"]["primaries"]["store"]["size_in_bytes"]
        yield "Index on disk, MB", f"{size / 1e6:,.0f}"


def serve(source: loading.Source, count: int, requests: int, duration: float, soak: float) -> Figures:
    generator = random.Random(count)
    accessions = [
        synthetic.accession(generator.randrange(count), generator.randrange(source.proteome_size))
        for _ in range(5000)
    ]
    log = settings.LOCDB_HOME / "site.log"
    with serving(log, os.environ | {"ELASTICSEARCH_URL": settings.ELASTICSEARCH_URL}) as site:
        kinds = _requests(source, site, accessions, generator)
        for name, urls in kinds.items():
            site.throughput(
                urls[requests:] or urls, duration / 3
            )  # warms Python's imports and Java's compiler
            yield f"{name}, median / p95 ms", "{:.1f} / {:.1f}".format(*site.latency(urls[:requests]))
        for name, ours, stock in (
            ("Detail", [f"{API}/{a}" for a in accessions], [f"/stock/proteins/{a}" for a in accessions]),
            ("List of 500", [f"{API}?size=500"], ["/stock/proteins"]),
        ):
            rounds = [
                (site.throughput(ours, duration / 2), site.throughput(stock, duration / 2)) for _ in range(2)
            ]
            rate, baseline = map(max, zip(*rounds, strict=True))
            yield (
                f"{name}, requests/s, against stock DRF",
                f"{rate:,.0f} / {baseline:,.0f} ({rate / baseline:.1f}×)",
            )
        yield "Stream of all as TSV, rows/s", f"{site.stream(f'{API}/stream?format=tsv'):,.0f}"
        yield "Site worker's peak memory, MB", f"{site.memory():.0f}"
        if soak:
            yield (
                f"32 clients for {soak:.0f} s during a publication",
                _soak(site, _words(source, generator), soak),
            )
    if settings.ELASTICSEARCH_URL:
        with serving(log, os.environ | {"ELASTICSEARCH_URL": ""}) as site:
            urls = kinds["Text search with facets, page"][: requests // 5]
            yield (
                "The text search on PostgreSQL alone, median / p95 ms",
                "{:.1f} / {:.1f}".format(*site.latency(urls)),
            )


def _requests(
    source: loading.Source, site: Site, accessions: list[str], generator: random.Random
) -> dict[str, list[str]]:
    words = _words(source, generator)
    choices = product(COMPARTMENTS, range(1, 11), ("predicted", "any"), ("", *synthetic.CLADES))
    filters = [f"compartment={c}&min_ri={ri}&evidence={e}&taxon={taxon}" for c, ri, e, taxon in choices]
    generator.shuffle(filters)
    return {
        "Protein by accession, API": [f"{API}/{each}" for each in accessions],
        "Protein by accession, page": [f"/proteins/{each}" for each in accessions[::-1]],
        "Filtered list, first page, API": [f"{API}?{each}" for each in filters],
        "Filtered list, deep page, API": _deep_pages(site),
        "Filtered list with facets, page": [f"/search?{each}" for each in filters[::-1]],
        "Text search with facets, page": [f"/search?q={word}" for word in words],
        "Suggestions": [f"/search/suggestions?q={word[: generator.randint(3, 6)]}" for word in words],
    }


def _words(source: loading.Source, generator: random.Random) -> list[str]:
    """Genes and words of names from random proteins, so that common words such as "protein" come early."""
    records = [record for record, _ in generator.choices(source.real, k=5000)]
    pools = [
        words_of(record.gene if number % 3 == 0 else record.name) for number, record in enumerate(records)
    ]
    picked = (generator.choice(pool) for pool in pools if pool)
    return list(dict.fromkeys(word for word in picked if len(word) > 2 and word.isascii()))


def _deep_pages(site: Site) -> list[str]:
    """Pages of 25 from the ten-thousandth on, or the last ones of a shorter list."""
    url, urls = f"{API}?compartment=nucleus&fields=accession&size=25", []
    with site.connect() as client:
        skip = min(DEEPEST_PAGE * 25, max(0, json.loads(get(client, url))["total"] - 200 * 25))
        for _ in range(skip // 5000):
            url = relative(json.loads(get(client, url.replace("size=25", "size=5000")))["next"])
        url = url.replace("size=5000", "size=25")
        while url and len(urls) < 200:
            urls.append(url.replace("&fields=accession", ""))
            url = relative(json.loads(get(client, url))["next"] or "")
    return urls


def _soak(site: Site, words: list[str], duration: float) -> str:
    """The new release lacks the first proteome, so a page that mixed the two would show it."""
    queries = [*(f"q={word}" for word in words[:200]), *(f"compartment={slug}" for slug in COMPARTMENTS)]
    command = [sys.executable, "-m", "locdb", "build", "--remove", "synthetic-0"]
    environment = os.environ | {"ELASTICSEARCH_URL": settings.ELASTICSEARCH_URL}
    connection.close()
    tally = site.while_publishing(
        lambda: subprocess.run(command, env=environment, check=True, capture_output=True),
        [f"{API}?{query}" for query in queries],
        duration,
    )
    return ", ".join(f"{tally[name]:,} {name}" for name in ("requests", "releases", "errors", "mixed"))
