"""Times `locdb predict` and `locdb build` from a cold cache, with each baseline in the same run.

It uses LOCDB_HOME's reference. The baselines need torch and transformers, ncbi-blast+, and psortb with
ncbi-blast+-legacy.
"""

import argparse
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from benchmarks.prediction import baselines
from loaders.proteins import read_proteins
from loaders.records import ProteinRecord
from locdb.predicting import REFERENCE
from predictors.evaluation.report import table
from predictors.reference import Reference

Row = tuple[str, str, str, str]  # the measure, ours, the baseline, the ratio


class Installation:
    """An empty LOCDB_HOME but for the reference."""

    def __init__(self) -> None:
        self.home = Path(tempfile.mkdtemp(dir=scratch))
        (self.home / "reference").symlink_to(REFERENCE.resolve())

    def run(self, command: str, records: Sequence[ProteinRecord], *options: str) -> tuple[float, float]:
        """Seconds, and the peak resident gigabytes of the command with its MMseqs2 processes."""
        import psutil

        fasta = self.home / "proteins.fasta"
        fasta.write_text("".join(f">{r.accession} OX={r.taxon}\n{r.sequence}\n" for r in records))
        start, peak = time.perf_counter(), 0
        process = psutil.Popen(
            [sys.executable, "-m", "locdb", command, fasta, *options],
            env=os.environ | {"LOCDB_HOME": str(self.home)},
            stdout=subprocess.DEVNULL,
        )
        while process.poll() is None:
            try:
                process.wait(0.5)
            except psutil.TimeoutExpired:
                peak = max(peak, resident(process))
        if process.returncode:
            raise SystemExit(f"locdb {command} failed")
        return time.perf_counter() - start, peak / 1e9


def resident(process: "subprocess.Popen[bytes]") -> int:
    """Each process's own memory, and once, the largest share of mapped files, which is the index."""
    import psutil

    try:
        sizes = [each.memory_info() for each in (process, *process.children(recursive=True))]
    except psutil.Error:
        return 0
    return sum(each.rss - each.shared for each in sizes) + max(each.shared for each in sizes)


def sample(name: str, count: int) -> list[ProteinRecord]:
    records = [each for each in read_proteins(arguments.data / "proteomes" / name) if each.status == "ok"]
    return random.Random(0).sample(records, min(count, len(records)))


def versus(measure: str, ours: float, baseline: str, theirs: float) -> Row:
    return measure, f"{ours:.1f}/s", f"{baseline}: {theirs:.3f}/s", f"{ours / theirs:.1f}x"


def throughput() -> Iterator[Row]:
    records = sample(POMBE, arguments.proteins)
    few = baselines.typical([each.sequence for each in records], arguments.baseline_proteins)
    default, papers = (len(records) / Installation().run("predict", records, *o)[0] for o in ((), GO_AA))
    yield versus("Default method", default, "ESM-2 650M", baselines.large_esm(few))
    recipe = baselines.papers_recipe(few, Reference(REFERENCE), scratch)
    yield versus("Default method", default, "PSI-BLAST and BLASTP", recipe)
    yield versus("`go-aa`", papers, "PSI-BLAST and BLASTP", recipe)


def bacterium() -> Iterator[Row]:
    records = sample("UP000000625_83333.fasta.gz", arguments.proteins)
    ours = len(records) / Installation().run("predict", records)[0]
    some = baselines.typical([each.sequence for each in records], 8 * arguments.baseline_proteins)
    yield versus("E. coli", ours, "PSORTb 3", baselines.psortb(some, scratch))


def one_sequence() -> Iterator[Row]:
    installation = Installation()
    _, *times = (installation.run("predict", [record])[0] for record in sample(POMBE, 8))
    yield "One new sequence, start-up included", f"{statistics.median(times):.2f} s", "", ""


def rebuild() -> Iterator[Row]:
    records, installation = sample(POMBE, 2 * arguments.proteins), Installation()
    first, memory = installation.run("build", records)
    changed = [replace(r, sequence="MA" + r.sequence) if n % 50 == 0 else r for n, r in enumerate(records)]
    second, _ = installation.run("build", changed)
    yield f"`build`, {len(records):,} proteins", f"{len(records) / first:.1f}/s in {memory:.1f} GB", "", ""
    yield (
        "Rebuild, 2% changed",
        f"{second:.1f} s",
        f"the first build: {first:.0f} s",
        f"{first / second:.1f}x",
    )


def memory() -> Iterator[Row]:
    for count in (800, 8000):
        seconds, peak = Installation().run("predict", sample("UP000008524_t-brucei.fasta.gz", count))
        yield f"`predict`, {count:,} proteins", f"{count / seconds:.1f}/s in {peak:.1f} GB", "", ""


POMBE, GO_AA = "UP000002485_284812.fasta.gz", ("--method", "go-aa")
MEASURES = {each.__name__: each for each in (throughput, bacterium, one_sequence, rebuild, memory)}

parser = argparse.ArgumentParser(prog="python -m benchmarks.prediction", description=__doc__)
parser.add_argument("measures", nargs="+", choices=["all", *MEASURES])
parser.add_argument("--data", type=Path, default=Path("../shared/data"))
parser.add_argument("--proteins", type=int, default=1200)
parser.add_argument("--baseline-proteins", type=int, default=8)
arguments = parser.parse_args()
with tempfile.TemporaryDirectory() as folder:
    scratch = Path(folder)
    for name in MEASURES if "all" in arguments.measures else arguments.measures:
        print(table(["Measure", "locdb", "Baseline", "Ratio"], MEASURES[name]()), end="\n\n", flush=True)
