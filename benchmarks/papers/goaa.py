"""The experiments of Lei and Dai (2006), with `locnuclei` standing in for their 504 and 92 proteins."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray
from sklearn.svm import SVC

from benchmarks.papers.bench import Bench, as_calls, gain, summaries, summary
from locdb.predicting import CACHE
from predictors import papers
from predictors.cache import StageCache
from predictors.evaluation import metrics, report
from predictors.evaluation.experiment import Experiment
from predictors.evaluation.scoring import comparable
from predictors.evaluation.splits import Fold, homology_folds
from predictors.observation import Regime
from predictors.papers.estimators import GoNeighboursClassifier, PeptideSVC
from predictors.papers.goaa import GoAa
from predictors.papers.neighbours import NeighbourSearch, training_arrays
from predictors.papers.options import MEASURES, SIMILARITIES, GoOptions
from predictors.papers.peptides import ENCODINGS, PeptideKernel
from predictors.prediction import Call
from predictors.training.labels import CLASS_SETS, LabelledProtein, restrict
from predictors.training.published import published_set

SIX = CLASS_SETS["six"]
# Cached results must not outlive the code that made them.
CODE = [file.read_text() for file in sorted(Path(papers.__file__).parent.glob("*.py"))]


def locnuclei(bench: Bench, partition: str = "nonredundant", several: bool = False) -> list[LabelledProtein]:
    """The published non-redundant set is only ever tested on here, so it keeps its reserved proteins."""
    proteins = restrict(
        published_set(bench.data, "locnuclei", with_reserved=partition == "nonredundant"), SIX
    )
    return [p for p in proteins if p.partition == partition and (len(p.locations) > 1) == several]


def peptide_grid(bench: Bench) -> Iterator[str]:
    """Chooses each encoding's C and gamma on the set's redundant part, which no experiment tests on."""
    proteins = locnuclei(bench, "redundant")
    sequences, labels = [p.sequence for p in proteins], np.array([p.locations[0] for p in proteins])
    folds = homology_folds(proteins, bench.experiment(GoAa, proteins).identities, 5)
    for encoding in ENCODINGS:
        distances = 2 - 2 * PeptideKernel.over(sequences, *encoding, 1).cosines(sequences)
        scores = {}
        for C, gamma in product((1, 4, 16), (0.125, 0.25, 0.5, 1, 2, 4, 8, 16, 32)):
            kernel, called = np.exp(-gamma * distances), labels.copy()
            for train, test in folds:
                machine = SVC(C=C, kernel="precomputed").fit(kernel[np.ix_(train, train)], labels[train])
                called[test] = machine.predict(kernel[np.ix_(test, train)])
            scores[C, gamma] = metrics.resampled(labels[:, None].tolist(), as_calls(called))[1]["mean_mcc"][0]
        best = max(scores, key=scores.__getitem__)
        yield f"k and threshold {encoding}: (C, gamma) = {best}, mean MCC {scores[best]:.3f}"


def left_out(experiment: Experiment) -> tuple[dict[str, list[list[Call]]], NDArray[Any], float]:
    """The leave-one-out calls in each regime, the SVM module's alone, and the CPU time."""
    proteins, reference = experiment.proteins, experiment.observer.reference
    assert reference

    def compute(_: list[str]) -> list[bytes]:
        # With no homologs, the SVM module decides.
        bare = [replace(each, homologs=(), homolog_terms=()) for each in experiment.annotated]
        queries, start = [*map(experiment.queries, Regime), bare], time.process_time()
        found = GoAa.untrained(reference).leave_one_out(experiment.annotated, proteins, *queries)
        calls = [[prediction.subnuclear_calls for prediction in each] for each in found]
        return [msgspec.json.encode([calls, time.process_time() - start])]

    cache = StageCache(CACHE, "leave-one-out", reference.fingerprint, CODE)
    (packed,) = cache.through([str(proteins)], compute)
    (*calls, by_svm), seconds = msgspec.json.decode(packed, type=tuple[list[list[list[Call]]], float])
    return dict(zip(Regime, calls, strict=True)), np.array([each[0].compartment for each in by_svm]), seconds


def go_alone(experiment: Experiment, similarities: Sequence[str] = ("sum-match",), **options: Any) -> Any:
    """The GO module's leave-one-out calls for each similarity, with "" where it does not decide."""
    observations, proteins, reference = (
        experiment.annotated,
        experiment.proteins,
        experiment.observer.reference,
    )
    assert reference
    search = NeighbourSearch(training_arrays(observations, proteins), reference, GoOptions(**options))
    terms, labels = [search.query_terms(o) for o in observations], [p.locations[0] for p in proteins]
    estimator = GoNeighboursClassifier(search.index.measure, neighbours=search.options.neighbours)
    return [estimator.set_params(similarity=each).fit_leave_one_out(terms, labels) for each in similarities]


def modules(bench: Bench) -> Iterator[str]:
    proteins = locnuclei(bench)
    experiment, truth = bench.experiment(GoAa, proteins), [p.locations for p in proteins]
    calls, by_svm, _ = left_out(experiment)
    rows = {"SVM module alone": summary(truth, as_calls(by_svm))}
    rows |= {f"GO-AA, {regime}": summary(truth, each) for regime, each in calls.items()}
    rows["GO-AA, annotated, less the SVM module"] = gain(truth, calls[Regime.ANNOTATED], as_calls(by_svm))
    variants: dict[str, dict[str, Any]] = {
        "1 homolog": {"homologs": 1},
        "10 homologs": {"homologs": 10},
        "E-value 0.001": {"max_evalue": 1e-3},
        "K = 3": {"neighbours": 3},
        "K = 5": {"neighbours": 5},
    }
    for name, options in variants.items():
        (by_go,) = go_alone(experiment, **options)
        rows[f"GO-AA, {name}"] = summary(truth, as_calls(np.where(by_go == "", by_svm, by_go)))
    for name, without in (("GO module alone", False), ("The same without the compartments' terms", True)):
        (by_go,) = go_alone(experiment, without_own_terms=without)
        rows[name] = summary([truth[row] for row in np.flatnonzero(by_go)], as_calls(by_go[by_go != ""]))
    yield summaries(rows)
    regimes = {"annotated": metrics.score(truth, calls[Regime.ANNOTATED])}
    yield report.render(
        {"method": "go-aa", "level": "subnuclear", "test": "leave-one-out", "regimes": regimes}
    )


def similarities(bench: Bench) -> Iterator[str]:
    proteins = locnuclei(bench)
    experiment, truth = bench.experiment(GoAa, proteins), [p.locations for p in proteins]
    _, by_svm, svm_seconds = left_out(experiment)
    assert experiment.annotated  # the search is not part of the time
    start = time.process_time()
    called = {measure: go_alone(experiment, SIMILARITIES, measure=measure) for measure in MEASURES}
    seconds = time.process_time() - start
    yield f"CPU time: {seconds:.0f} s for the 24, and {svm_seconds:.0f} s for the SVM module."
    for measure, each in called.items():
        rows = {}
        for name, by_go in zip(SIMILARITIES, each, strict=True):
            calls = as_calls(np.where(by_go == "", by_svm, by_go))
            rows[f"{measure} {name}, GO decides {np.mean(by_go != ''):.0%}"] = summary(truth, calls)
        yield summaries(rows)


def multi_location(bench: Bench) -> Iterator[str]:
    """Fitted to the proteins with one location; any one of a test protein's locations counts."""
    single, several = locnuclei(bench), locnuclei(bench, several=True)
    proteins = single + several
    fold = Fold(*np.split(np.arange(len(proteins)), [len(single)]))
    held_out = bench.experiment(GoAa, proteins).cross_validate([fold], [Regime.ANNOTATED])
    truth, calls = comparable(proteins, held_out[Regime.ANNOTATED], SIX, "subnuclear")
    svm = PeptideSVC().fit([p.sequence for p in single], [p.locations[0] for p in single])
    by_svm = as_calls(svm.predict([p.sequence for p in several]))
    yield summaries({"SVM module alone": summary(truth, by_svm), "GO-AA": summary(truth, calls)})
