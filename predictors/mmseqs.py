"""The one wrapper of the MMseqs2 program and its database files."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from loaders.errors import LocdbError
from predictors.alignments import Alignment, identities, stack
from predictors.parallel import available_cores

INSTALL_HINT = "Install it with `apt-get install mmseqs2`, `brew install mmseqs2` or from Bioconda."
# MMseqs2 cuts longer sequences into several entries.
MAX_LENGTH = 65_000
TIME_LIMIT_SECONDS = 24 * 3600


class MmseqsError(LocdbError):
    """MMseqs2 is missing, or failed."""


def run(module: str, *arguments: object, threads: int | None = None) -> None:
    program = shutil.which("mmseqs")
    if program is None:
        raise MmseqsError(f"MMseqs2 (`mmseqs`) is not on the PATH. {INSTALL_HINT}")
    command = [program, module, *map(str, arguments), "-v", "1"]
    environment = os.environ | {"MMSEQS_NUM_THREADS": str(threads or available_cores())}
    try:
        done = subprocess.run(
            command, capture_output=True, text=True, env=environment, timeout=TIME_LIMIT_SECONDS
        )
    except subprocess.TimeoutExpired:
        raise MmseqsError(f"MMseqs2 {module} did not end within a day.") from None
    if done.returncode:
        said = (done.stderr.strip() or done.stdout.strip() or "no message")[-500:]
        raise MmseqsError(f"MMseqs2 {module} failed with status {done.returncode}: {said}")


def create_database(sequences: Iterable[str], path: Path) -> None:
    """Writes a sequence database whose keys are the sequences' positions."""
    fasta = path.with_suffix(".fasta")
    with fasta.open("w") as out:
        out.writelines(f">{key}\n{sequence[:MAX_LENGTH]}\n" for key, sequence in enumerate(sequences))
    # Without --dbtype, a peptide of A, C, G, T and N is taken for DNA.
    run("createdb", fasta, path, "--dbtype", 1, "--shuffle", 0)
    fasta.unlink()


def read_alignments(path: Path) -> list[list[Alignment]]:
    """The alignments of each query, by key. MMseqs2 writes a data file for each thread."""
    parts = sorted(path.parent.glob(f"{path.name}.[0-9]*"), key=lambda part: int(part.suffix[1:]))
    data = b"".join(part.read_bytes() for part in parts or [path])
    entries = sorted(tuple(map(int, line.split())) for line in Path(f"{path}.index").read_text().splitlines())
    return [
        [Alignment.parse(line) for line in data[start : start + size - 1].decode().splitlines()]
        for _, start, size in entries
    ]


def align(
    queries: Sequence[str],
    targets: Path,
    *,
    sensitivity: float,
    max_hits: int,
    max_evalue: float,
    threads: int | None = None,
) -> list[list[Alignment]]:
    """Each query's alignments with a database or its index, best first, whatever else is in the batch."""
    if not queries:
        return []
    with tempfile.TemporaryDirectory(prefix="locdb-search-") as folder:
        database, candidates, aligned = (Path(folder, name) for name in ("queries", "candidates", "aligned"))
        create_database(queries, database)
        shared = (database, targets, candidates)
        mapped = ("--db-load-mode", 2)
        run("prefilter", *shared, "-s", sensitivity, "--max-seqs", max_hits, *mapped, threads=threads)
        # Candidates come best first, so after ten misses in a row the rest are not worth aligning.
        run("align", *shared, aligned, "-a", "-e", max_evalue, "--max-rejected", 10, *mapped, threads=threads)
        return read_alignments(aligned)


def search_sequences(
    queries: Sequence[str], targets: Sequence[str], *, sensitivity: float = 5.7, max_evalue: float = 1e-3
) -> Iterator[tuple[int, int, float]]:
    """(query position, target position, identity over paired residues) of every pair that aligns."""
    with tempfile.TemporaryDirectory(prefix="locdb-targets-") as folder:
        database = Path(folder, "targets")
        create_database(targets, database)
        found = align(queries, database, sensitivity=sensitivity, max_hits=1000, max_evalue=max_evalue)
    for position, (query, alignments) in enumerate(zip(queries, found, strict=True)):
        if alignments:
            rows = stack(query, alignments, [targets[each.target].encode() for each in alignments])
            for alignment, identity in zip(alignments, identities(rows), strict=True):
                yield position, alignment.target, float(identity)
