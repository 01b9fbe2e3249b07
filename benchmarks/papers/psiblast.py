"""Our profiles against those of three rounds of PSI-BLAST, in features and in accuracy.

PSI-BLAST takes some 15 s a protein against all of Swiss-Prot. So each query gets a database of its own,
the hits of a permissive iterated MMseqs2 search, with E-values computed for the size of the whole.
"""

import os
import random
import subprocess
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from benchmarks.papers.bench import Bench, as_calls, gain, summaries, summary
from benchmarks.papers.locsvmpsi import hoglund
from loaders.pssm import read_pssm
from locdb.predicting import CACHE
from predictors import mmseqs
from predictors.cache import StageCache
from predictors.evaluation.report import table
from predictors.papers.estimators import CoupledSVC
from predictors.papers.features import pssm_features
from predictors.papers.locsvmpsi import LocSvmPsi
from predictors.parallel import batched
from predictors.profile import like_ours, summarise
from predictors.reference import Reference
from predictors.search import MAX_EVALUE, HomologSearch, SearchResult
from predictors.sequences import encode
from predictors.training.labels import FOUR, restrict

SAMPLE, AGAINST_THE_WHOLE = 300, 3
CANDIDATES = ("--num-iterations", 2, "-s", 6, "-e", 100, "--e-profile", MAX_EVALUE, "--max-seqs", 1000)


def blast(folder: Path, *command: object) -> None:
    environment = os.environ | {"BLAST_USAGE_REPORT": "false"}
    subprocess.run(list(map(str, command)), cwd=folder, env=environment, check=True, capture_output=True)


def make_database(folder: Path, reference: Reference, entries: Iterable[int]) -> None:
    with (folder / "targets.fasta").open("wb") as file:
        file.writelines(b">e%d\n%s\n" % (entry, reference.sequence(entry)) for entry in entries)
    blast(folder, "makeblastdb", "-dbtype", "prot", "-in", "targets.fasta", "-out", "targets")


def psiblast(folder: Path, sequence: str, size: int) -> NDArray[np.float32]:
    (folder / "query.fasta").write_text(f">query\n{sequence}\n")
    (pssm := folder / "query.pssm").unlink(missing_ok=True)
    rounds = ("-num_iterations", 3, "-inclusion_ethresh", MAX_EVALUE, "-evalue", MAX_EVALUE, "-dbsize", size)
    files = ("-query", "query.fasta", "-db", "targets", "-out_ascii_pssm", pssm, "-outfmt", 6)
    blast(folder, "psiblast", *files, *rounds)
    # With no hit at all it writes no profile, and that of the sequence alone stands in.
    if not pssm.exists():
        return SearchResult.alone(sequence).profile
    return summarise(encode(sequence), read_pssm(pssm)[1])


def profiles(reference: Reference, sequences: Sequence[str], whole: bool = False) -> NDArray[np.float32]:
    """For each sequence, PSI-BLAST's profile; and unless `whole`, ours from the iterated search's hits."""
    size = sum(len(reference.sequence(entry)) for entry in range(len(reference)))

    def compute(missing: list[str]) -> list[bytes]:
        with tempfile.TemporaryDirectory() as name:
            folder, results = Path(name), []
            if whole:
                make_database(folder, reference, range(len(reference)))
                return [psiblast(folder, sequence, size).tobytes() for sequence in missing]
            mmseqs.create_database(missing, folder / "queries")
            places = (folder / "queries", reference.index.with_suffix(""), folder / "hits", folder / "work")
            mmseqs.run("search", *places, *CANDIDATES, "-a", "--db-load-mode", 2, threads=1)
            for sequence, hits in zip(missing, mmseqs.read_alignments(folder / "hits"), strict=True):
                make_database(folder, reference, {hit.target for hit in hits} or {0})
                iterated = HomologSearch(reference).result(
                    sequence, [h for h in hits if h.evalue <= MAX_EVALUE]
                )
                results.append(psiblast(folder, sequence, size).tobytes() + iterated.profile.tobytes())
            return results

    cache = StageCache(CACHE, "psiblast", reference.sequences_fingerprint, CANDIDATES, whole)
    packed = b"".join(each for batch in batched(sequences, 60) for each in cache.through(batch, compute))
    return np.frombuffer(packed, np.float32).reshape(len(sequences), -1, 20, 20)


def correlations(first: NDArray[np.float32], second: NDArray[np.float32]) -> list[str]:
    each = [np.corrcoef(a.ravel(), b.ravel())[0, 1] for a, b in zip(first, second, strict=True)]
    return [str(len(each)), *(f"{value:.3f}" for value in np.percentile(each, [50, 5]))]


def compare(bench: Bench) -> Iterator[str]:
    proteins = restrict(hoglund(bench), FOUR)
    random.Random(0).shuffle(proteins)
    sample, labels = proteins[:SAMPLE], [protein.locations[0] for protein in proteins]
    sequences, truth = [protein.sequence for protein in sample], [protein.locations for protein in sample]
    theirs, iterated = profiles(bench.reference, sequences).transpose(1, 0, 2, 3)
    whole = profiles(bench.reference, sequences[:AGAINST_THE_WHOLE], whole=True)[:, 0]
    observations = bench.experiment(LocSvmPsi, proteins).annotated
    ours = np.array([observation.profile for observation in observations[:SAMPLE]])
    kinds = {"PSI-BLAST": theirs, "Ours": ours, "Ours, iterated": iterated}
    yield table(
        ["Correlation of the 400 sums with PSI-BLAST's", "Proteins", "Median", "5th percentile"],
        [
            ["PSI-BLAST on the whole reference", *correlations(whole, theirs[:AGAINST_THE_WHOLE])],
            *([name, *correlations(each, theirs)] for name, each in list(kinds.items())[1:]),
        ],
    )

    pairs = zip(sequences, theirs, strict=True)
    kinds["PSI-BLAST, on our scale"] = np.array([like_ours(encode(s), profile) for s, profile in pairs])
    fitted_to_ours = CoupledSVC().fit(pssm_features(observations[SAMPLE:]), labels[SAMPLE:])
    own, foreign = {}, {}
    for name, each in kinds.items():
        features = pssm_features([replace(o, profile=p) for o, p in zip(observations, each, strict=False)])
        estimator = CoupledSVC()
        decisions = estimator.fit_leave_one_out(features, labels[:SAMPLE])
        own[name] = as_calls(
            estimator.classes_[estimator.svm_.machines.probabilities(decisions).argmax(axis=1)]
        )
        foreign[name] = as_calls(fitted_to_ours.predict(features))
    for title, calls in (
        ("Leave-one-out on each kind", own),
        ("Fitted to our profiles of the rest", foreign),
    ):
        rows = {name: summary(truth, each) for name, each in calls.items()}
        yield f"{title}:"
        yield summaries(rows | {"PSI-BLAST less ours": gain(truth, calls["PSI-BLAST"], calls["Ours"])})
