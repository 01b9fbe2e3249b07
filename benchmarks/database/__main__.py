"""Times loading, searching and the API at each size, with the baselines in the same run. Linux only.

SOURCE is a LOCDB_HOME with a reference and a built proteome, whose proteins are varied into synthetic ones.
They go into a temporary installation, with a local Elasticsearch unless ELASTICSEARCH_URL is set.
"""

import argparse
import os
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

import django

from locdb.cli import tune_garbage_collector


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.database", description=__doc__)
    parser.add_argument("source", type=Path)
    parser.add_argument("--sizes", type=int, nargs="+", default=[20_000, 200_000, 2_000_000])
    parser.add_argument("--proteome-size", type=int, default=5000)
    parser.add_argument("--requests", type=int, default=200, help="for each latency")
    parser.add_argument("--seconds", type=float, default=4, help="for each throughput")
    parser.add_argument("--soak", type=float, default=120, help="seconds of 32 clients, at the last size")
    parser.add_argument(
        "--keep", type=Path, help="work in this folder and leave it, instead of a temporary one"
    )
    options = parser.parse_args()
    with ExitStack() as stack:
        home = options.keep or Path(
            stack.enter_context(tempfile.TemporaryDirectory(prefix="locdb-benchmark-"))
        )
        os.environ.update(LOCDB_HOME=str(home), DATABASE_URL="", DJANGO_SETTINGS_MODULE="locdb.settings")
        tune_garbage_collector()
        django.setup()
        run(options, stack)


def run(options: argparse.Namespace, stack: ExitStack) -> None:
    from django.conf import settings

    from benchmarks.database import loading, measures, synthetic
    from locdb.catalogue.command import migrate
    from locdb.search.server import running
    from locdb.servers.cluster import cluster_at
    from predictors.reference import Reference

    settings.ELASTICSEARCH_URL = settings.ELASTICSEARCH_URL or stack.enter_context(running(heap="2g"))
    migrate()
    stack.callback(cluster_at(settings.LOCDB_HOME / "postgres").leave, os.getpid())
    ontology = Reference(options.source / "reference").ontology
    source = loading.Source(synthetic.real_entries(options.source), ontology, options.proteome_size)
    table: dict[str, dict[int, str]] = {}
    for size in (sizes := sorted(options.sizes)):
        count, soak = size // options.proteome_size, options.soak * (size == sizes[-1])
        for figures in (
            measures.load(source, count),
            measures.serve(source, count, options.requests, options.seconds, soak),
        ):
            for name, figure in figures:
                print(f"{size:,}  {name}: {figure}", file=sys.stderr)
                table.setdefault(name, {})[size] = figure
    print("| Synthetic proteins |", " | ".join(f"{size:,}" for size in sizes), "|")
    print("|---" * (len(sizes) + 1) + "|")
    for name, row in table.items():
        print(f"| {name} |", " | ".join(row.get(size, "") for size in sizes), "|")


main()
