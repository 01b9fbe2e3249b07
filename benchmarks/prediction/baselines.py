"""The baselines, each on all cores. They give proteins a second, with their set-up left out."""

import os
import shutil
import subprocess
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from predictors.parallel import available_cores
from predictors.reference import Reference

PSORTB_LIBRARY = Path("/usr/lib/psort")


def write_fasta(path: Path, sequences: Sequence[str]) -> Path:
    path.write_text("".join(f">protein{number}\n{sequence}\n" for number, sequence in enumerate(sequences)))
    return path


def typical(sequences: Sequence[str], count: int) -> list[str]:
    """Sequences at evenly spaced quantiles of length, since a slow baseline can run on only a few."""
    ranked = sorted(sequences, key=len)
    return [ranked[(2 * place + 1) * len(ranked) // (2 * count)] for place in range(count)]


def large_esm(sequences: Sequence[str]) -> float:
    """The forward pass alone of ESM-2 650M in fp32 PyTorch: a floor on the cost of DeepLoc 2's fast model."""
    import torch
    from transformers import AutoTokenizer, EsmModel

    name = "facebook/esm2_t33_650M_UR50D"
    tokenizer, model = AutoTokenizer.from_pretrained(name), EsmModel.from_pretrained(name).eval()
    torch.set_num_threads(available_cores())
    with torch.inference_mode():
        model(**tokenizer(sequences[0][:50], return_tensors="pt"))
        start = time.perf_counter()
        for sequence in sequences:
            model(**tokenizer(sequence[:1022], return_tensors="pt"))
    return len(sequences) / (time.perf_counter() - start)


def papers_recipe(sequences: Sequence[str], reference: Reference, folder: Path) -> float:
    """Three rounds of PSI-BLAST for the profile and BLASTP for the GO terms, against the same reference."""
    database = write_fasta(
        folder / "blast.fasta", [reference.sequence(e).decode() for e in range(len(reference))]
    )
    _run("makeblastdb", "-in", database, "-dbtype", "prot")

    def search(number: int) -> None:
        shared = (
            "-query",
            write_fasta(folder / f"{number}.fasta", [sequences[number]]),
            "-db",
            database,
            "-outfmt",
            6,
        )
        _run(
            "psiblast",
            *shared,
            "-num_iterations",
            3,
            "-evalue",
            0.001,
            "-out_ascii_pssm",
            folder / f"{number}.pssm",
        )
        _run("blastp", *shared, "-evalue", 1e-9)

    return len(sequences) / _seconds_a_core(search, len(sequences))


def psortb(sequences: Sequence[str], folder: Path) -> float:
    """Debian's package skips its BLAST module unless that module's databases are made, in a copy."""
    library, cores = shutil.copytree(PSORTB_LIBRARY, folder / "psort"), available_cores()
    for database in library.glob("conf/analysis/sclblast/*/sclblast"):
        _run("makeblastdb", "-dbtype", "prot", "-in", database)

    def predict(part: int) -> None:
        _run(
            "psort",
            "-r",
            library,
            "-n",
            "-o",
            "long",
            write_fasta(folder / f"{part}.fasta", sequences[part::cores]),
        )

    return len(sequences) / _seconds_a_core(predict, cores)


def _seconds_a_core(task: Callable[[int], None], count: int) -> float:
    """The tasks' time shared evenly over the cores, so that idling at the end is not held against them."""

    def timed(number: int) -> float:
        start = time.perf_counter()
        task(number)
        return time.perf_counter() - start

    with ThreadPoolExecutor(available_cores()) as pool:
        return sum(pool.map(timed, range(count))) / available_cores()


def _run(*command: object) -> None:
    environment = os.environ | {"BLAST_USAGE_REPORT": "false"}
    subprocess.run(list(map(str, command)), check=True, capture_output=True, env=environment)
