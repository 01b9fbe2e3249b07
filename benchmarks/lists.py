"""Times lists, search by sequence and jobs through a real `locdb serve`, each beside a baseline.

python -m benchmarks.lists [../shared/data [REFERENCE]]

The proteins are the real human, yeast and E. coli ones. Their predictions are made up, as no timing here
depends on them. Jobs are timed if a reference is given, such as LOCDB_HOME/reference.
"""

import os
import random
import resource
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any

import django
import httpx

from loaders.proteins import read_proteins
from loaders.records import ProteinRecord
from predictors import mmseqs
from tests import sample
from tests.processes import Installation, wait_for

FILES = {
    sample.HUMAN: "human-reviewed_9606",
    sample.YEAST: "UP000002311_559292",
    sample.E_COLI: "UP000000625_83333",
}
QUERIES = 20


def best_of(times: int, action: Callable[[], Any]) -> float:
    def once() -> float:
        start = time.perf_counter()
        action()
        return time.perf_counter() - start

    return min(once() for _ in range(times))


def load(proteomes: dict[str, list[ProteinRecord]]) -> None:
    from locdb.catalogue.command import migrate
    from locdb.catalogue.loading import settle

    migrate()
    calls = ("cytoplasm:8", "cell-membrane:9", "extracellular:4 cytoplasm:6")
    made_up = {name: [sample.entry(name, "X", calls=each)[1] for each in calls] for name in proteomes}
    sample.publish_entries({n: [(r, random.choice(made_up[n])) for r in rs] for n, rs in proteomes.items()})
    settle()


def time_lists(post: Callable[..., Any], human: list[ProteinRecord]) -> None:
    from locdb.catalogue.models import Protein

    def spelling(r: ProteinRecord) -> str:
        wrapped = f"sp|{r.accession}|{r.entry_name}"
        return random.choice(
            [r.accession.lower(), r.entry_name, r.gene, wrapped, f"{r.accession}-2", f"{r.gene}x"]
        )

    ids = [spelling(each) for each in random.sample(human, 10_000)]
    more = [spelling(each) for each in random.choices(human, k=100_000)]
    print("10,000 mixed ids:", post("lookup", ids=ids).json()["counts"])
    ours = best_of(5, lambda: post("lookup", ids=ids))
    plain = 10 * best_of(
        1, lambda: [list(Protein.objects.filter(identifiers__key=i.upper())) for i in ids[:1000]]
    )
    print(
        f"  as JSON {ours:.2f} s; a query for each (from 1,000) {plain:.1f} s, {plain / ours:.0f} times that"
    )
    print(f"  as TSV {best_of(3, lambda: post('lookup?format=tsv', ids=ids)):.2f} s")
    print(f"  enrichment {best_of(3, lambda: post('enrichment', ids=ids)):.2f} s")
    print(f"100,000 mixed ids as JSON {best_of(2, lambda: post('lookup', ids=more)):.2f} s")


def time_similar(
    post: Callable[..., Any], records: list[ProteinRecord], queries: list[ProteinRecord]
) -> None:
    """The baseline is MMseqs2's usual k-mer search at its default sensitivity, with no stored index."""
    p53 = next(each.sequence for each in records if each.accession == "P04637")
    ours = best_of(3, lambda: post("similar", sequences=p53))
    targets = [each.sequence for each in records]
    plain = best_of(1, lambda: list(mmseqs.search_sequences([p53], targets)))
    memory = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1e6
    print(f"p53 against {len(records):,} proteins {ours:.2f} s")
    print(f"  k-mer search {plain:.1f} s in {memory:.1f} GB, {plain / ours:.0f} times that")
    fasta = "".join(f">q\n{each.sequence}\n" for each in queries)
    results = post("similar", sequences=fasta, size=1000).json()["results"]
    found = {(number, hit["accession"]) for number, each in enumerate(results) for hit in each["hits"]}
    pairs = mmseqs.search_sequences([each.sequence for each in queries], targets)
    usual = {(number, records[target].accession) for number, target, _ in pairs}
    print(
        f"  {QUERIES} human queries: {len(found):,} hits, with {len(found & usual):,} of its {len(usual):,}"
    )


def time_jobs(post: Callable[..., Any], records: list[ProteinRecord]) -> None:
    new = iter(random.sample([each for each in records if 300 < len(each.sequence) < 600], 1100))

    def predict(sequence: str) -> float:
        start, job = time.perf_counter(), post("jobs", sequences=sequence, taxon=4751).json()
        if not job["results"]:
            wait_for(lambda: httpx.get(job["url"]).json()["results"])
        return time.perf_counter() - start

    predict(known := next(new).sequence)
    print(f"A known sequence {predict(known):.2f} s")
    alone = median(predict(next(new).sequence) for _ in range(5))
    proteome = post("jobs", sequences="".join(f">p\n{next(new).sequence}\n" for _ in range(1000)), taxon=4751)
    beside = median(predict(next(new).sequence) for _ in range(5))
    left = httpx.get(url := proteome.json()["url"]).json()
    httpx.delete(url)
    print(f"A new one with {left['method']} {alone:.2f} s; beside a {left['status']} job {beside:.2f} s")


def main(home: str, data: str = "../shared/data", reference: str = "") -> None:
    os.environ.pop("DATABASE_URL", None)
    os.environ.pop("ELASTICSEARCH_URL", None)
    os.environ.update(LOCDB_HOME=home, DJANGO_SETTINGS_MODULE="locdb.settings")
    django.setup()
    proteomes = {
        name: list(read_proteins(f"{data}/proteomes/{file}.fasta.gz")) for name, file in FILES.items()
    }
    load(proteomes)
    random.seed(1)
    if reference:
        Path(home, "reference").symlink_to(Path(reference).resolve())
    with Installation(home).serving("--processes=1") as url:

        def post(route: str, **body: Any) -> httpx.Response:
            return httpx.post(f"{url}/api/v1/{route}", json=body, timeout=600).raise_for_status()

        human = proteomes[sample.HUMAN]
        time_lists(post, human)
        time_similar(
            post, [r for records in proteomes.values() for r in records], random.sample(human, QUERIES)
        )
        if reference:
            time_jobs(post, proteomes[sample.YEAST])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="locdb-benchmark-") as folder:
        main(folder, *sys.argv[1:])
