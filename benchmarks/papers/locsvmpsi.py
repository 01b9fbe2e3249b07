"""The experiments of Xie et al. (2005), with `hoglund` standing in for RH2427 and PK7579."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.metrics import matthews_corrcoef
from sklearn.metrics.pairwise import euclidean_distances
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from benchmarks.papers.bench import Bench, gain, summaries, summary
from predictors.evaluation import metrics, report
from predictors.evaluation.scoring import comparable
from predictors.evaluation.splits import Fold, random_folds
from predictors.evidence import gap_call, rounded
from predictors.observation import Regime
from predictors.papers.estimators import CoupledSVC
from predictors.papers.features import composition, pssm_features
from predictors.papers.locsvmpsi import LocSvmPsi
from predictors.prediction import Call
from predictors.sequences import encode
from predictors.training.labels import CLASS_SETS, FOUR, LabelledProtein, restrict
from predictors.training.published import published_set

PENALTIES, GAMMAS = (2, 8), (0.5, 1, 2, 4)


def hoglund(bench: Bench) -> list[LabelledProtein]:
    return published_set(bench.data, "hoglund")


def grid(features: NDArray[Any], labels: NDArray[Any], fold: Fold) -> dict[tuple[float, float], float]:
    """The MCC on a fold's test side for each (C, gamma). Pairs vote, since fitting probabilities is slow."""
    scaler = StandardScaler().fit(features[fold.train])
    train, test = (scaler.transform(features[rows]) for rows in fold)
    distances = [euclidean_distances(each, train, squared=True) / features.shape[1] for each in (train, test)]
    scores = {}
    for gamma in GAMMAS:
        fitting, testing = (np.exp(-gamma * each) for each in distances)
        for C in PENALTIES:
            machine = SVC(C=C, kernel="precomputed").fit(fitting, labels[fold.train])
            scores[C, gamma] = matthews_corrcoef(labels[fold.test], machine.predict(testing))
    return scores


def nested(features: NDArray[Any], labels: NDArray[Any], folds: Sequence[Fold], inner: Sequence[Fold]) -> Any:
    """Held-out calls, and how often each (C, gamma) was chosen on a split of a fold's training side."""
    calls: dict[int, list[Call]] = {}
    chosen: Counter[tuple[float, float]] = Counter()
    for fold, split in zip(folds, inner, strict=True):
        scores = grid(features, labels, split)
        chosen[best := max(scores, key=scores.__getitem__)] += 1
        machine = CoupledSVC(*best).fit(features[fold.train], labels[fold.train])
        for row, values in zip(fold.test, machine.predict_proba(features[fold.test]), strict=True):
            shares = rounded(dict(zip(machine.svm_.classes, values, strict=True)))
            calls[row] = [gap_call(max(shares, key=shares.__getitem__), shares, {}, Regime.ANNOTATED)]
    return [calls[row] for row in sorted(calls)], dict(chosen)


def against_composition(
    bench: Bench, proteins: list[LabelledProtein], count: int, peptides: Sequence[int], name: str
) -> Iterator[str]:
    """The paper's protocol, random folds, beside a composition SVM that is tuned in the same way."""
    experiment = bench.experiment(LocSvmPsi, proteins)
    labels, truth = np.array([p.locations[0] for p in proteins]), [p.locations for p in proteins]
    folds = random_folds(proteins, count)
    inner = [Fold(*train_test_split(f.train, stratify=labels[f.train], random_state=0)) for f in folds]
    plain = np.array(
        [np.concatenate([composition(encode(p.sequence), k) for k in peptides]) for p in proteins]
    )
    calls, chosen = nested(pssm_features(experiment.annotated), labels, folds, inner)
    baseline, baseline_chosen = nested(plain, labels, folds, inner)
    yield summaries(
        {
            "LOCSVMPSI": summary(truth, calls),
            "Composition": summary(truth, baseline),
            "Difference": gain(truth, calls, baseline),
        }
    )
    yield f"(C, gamma) chosen: {chosen}; for composition: {baseline_chosen}."
    sure = [row for row, each in enumerate(calls) if each[0].reliability_index >= 9]
    yield summaries(
        {"Reliability index 9 and 10": summary([truth[r] for r in sure], [calls[r] for r in sure])}
    )
    regimes = {"annotated": metrics.score(truth, calls)}
    yield report.render({"method": "locsvmpsi", "level": "subcellular", "test": name, "regimes": regimes})
    if len(set(labels)) == len(FOUR):
        report.plot_reliability({name: regimes["annotated"]}, bench.plots / "papers-reliability.png")


def four_class(bench: Bench) -> Iterator[str]:
    return against_composition(
        bench, restrict(hoglund(bench), FOUR), 10, [1], "Four classes, 10 random folds"
    )


def eleven_class(bench: Bench) -> Iterator[str]:
    return against_composition(bench, hoglund(bench), 5, [1, 2], "Eleven classes, 5 random folds")


def later_entries(bench: Bench) -> Iterator[str]:
    """A model of the 2006 set, on the proteins of a 2022 set that it has not seen."""
    model = bench.experiment(LocSvmPsi, hoglund(bench)).fit()
    later = [p for p in published_set(bench.data, "deeploc2") if p.partition == "0" and len(p.locations) == 1]
    predictions = bench.experiment(LocSvmPsi, later).test(model, [Regime.ANNOTATED])[Regime.ANNOTATED]
    yield summaries(
        {"Later entries": summary(*comparable(later, predictions, CLASS_SETS["ten"], "subcellular"))}
    )
