"""The subnuclear and the prokaryotic level."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from benchmarks.fused.bench import Bench, Scores, predict, score
from benchmarks.fused.sets import NUCLEOPLASM_SHARE, nuclear_weights
from locdb.predicting import CACHE
from predictors.compartments import PROKARYOTIC, SUBNUCLEAR, Group
from predictors.evaluation import splits
from predictors.evidence import reliability_index
from predictors.fusion.fitting import FOLDS, Training
from predictors.fusion.level import Level
from predictors.fusion.method import NUCLEUS, PROKARYOTE, SequenceOnly
from predictors.observation import Observation, Regime
from predictors.prediction import Call, Prediction
from predictors.training.labels import CLASS_SETS, LabelledProtein, restrict

PSORTB_COVERAGE = 0.73


def partitioned(
    proteins: Sequence[LabelledProtein], count: int
) -> tuple[list[LabelledProtein], list[splits.Fold]]:
    """Folds split by homology, with the proteins marked so that inner folds follow the same lines."""
    identities = splits.all_against_all([each.sequence for each in proteins], CACHE)
    folds = splits.homology_folds(proteins, identities, count)
    numbers = {row: number for number, fold in enumerate(folds) for row in fold.test.tolist()}
    return [replace(each, partition=str(numbers[row] % FOLDS)) for row, each in enumerate(proteins)], folds


def fit_nuclear(
    bench: Bench, proteins: Sequence[LabelledProtein], observations: Sequence[Observation]
) -> Level:
    weights = nuclear_weights(proteins)
    return Training(observations, proteins, SUBNUCLEAR, bench.reference, weights, False, bench.newer).finish()


def settings(name: str, level: Level, queries: Sequence[Observation]) -> dict[str, list[Prediction]]:
    """The training proteins hold no homolog of a query here, so there is no neighbour to hide."""
    made = {str(r): predict(name, level, [each.under(r) for each in queries]) for r in Regime}
    return made | {"sequence": predict(name, level, queries, SequenceOnly)}


def locnuclei(bench: Bench) -> Scores:
    """Ten folds over all the sources at once, so that no source holds a test protein or a homolog of one."""
    proteins, folds = partitioned(bench.sets.nuclear, 10)
    observations = bench.observe(proteins)
    made: dict[str, dict[str, Prediction]] = defaultdict(dict)
    for train, test in folds:
        level = fit_nuclear(bench, [proteins[row] for row in train], [observations[row] for row in train])
        for name, found in settings(NUCLEUS, level, [observations[row] for row in test]).items():
            made[name].update(zip((proteins[row].sequence for row in test), found, strict=True))

    six = CLASS_SETS["six"]
    single = [p for p in restrict(bench.sets.published("locnuclei"), six) if len(p.locations) == 1]
    test = [each for each in single if each.partition == "nonredundant"]
    # The model expects far more nucleoplasm than this set has. Its untested part tells how much less.
    share = np.mean([each.locations == ("nucleoplasm",) for each in single if each.partition == "redundant"])
    scores = {}
    for name, found in made.items():
        chances = [found[each.sequence].probabilities for each in test]
        scores[name] = score(test, [top_call(each, 1) for each in chances])
        scores[f"{name}; at the set's share of nucleoplasm"] = score(
            test, [top_call(each, float(share) / NUCLEOPLASM_SHARE) for each in chances]
        )
        scores[f"{name}; all sources"] = score(
            proteins, [found[p.sequence].subnuclear_calls for p in proteins]
        )
    # A model that had only learnt the sources would rank no better than chance within one.
    for source, labelled in bench.sets.nuclear_sources.items():
        scores[f"within {source}"] = {"auc": areas(labelled, made["unannotated"])}
    return scores


def top_call(probabilities: dict[str, float], nucleoplasm_weight: float) -> list[Call]:
    """The likeliest of GO-AA's six classes."""
    weights = dict.fromkeys(CLASS_SETS["six"], 1.0) | {"nucleoplasm": nucleoplasm_weight}
    chance, slug = max((probabilities.get(slug, 0) * weight, slug) for slug, weight in weights.items())
    return [Call(slug, chance, reliability_index(chance))]


def areas(proteins: Sequence[LabelledProtein], made: dict[str, Prediction]) -> dict[str, float]:
    from sklearn.metrics import roc_auc_score

    labels = {slug: [slug in each.locations for each in proteins] for slug in SUBNUCLEAR}
    return {
        slug: round(roc_auc_score(is_in, [made[p.sequence].probabilities.get(slug, 0) for p in proteins]), 3)
        for slug, is_in in labels.items()
        if sum(is_in) >= 30
    }


def deeplocpro(bench: Bench) -> Scores:
    test, known = bench.sets.published("deeplocpro-half"), partitioned(bench.sets.prokaryotes, FOLDS)[0]
    pairs = bench.pairs([each.sequence for each in test], [each.sequence for each in known])
    close = {target for _, target, identity in pairs if identity >= Regime.NOVEL.max_identity}
    barred = {each.sequence for each in test}
    train = [each for row, each in enumerate(known) if row not in close and each.sequence not in barred]
    level = Training(bench.observe(train), train, PROKARYOTIC, bench.reference).finish()
    bacterial = [row for row, each in enumerate(test) if each.group is not Group.ARCHAEON]
    scores = {}
    for name, found in settings(PROKARYOTE, level, bench.observe(test)).items():
        calls = [each.calls[:1] for each in found]
        surest = np.array(bacterial)[np.argsort([-calls[row][0].probability for row in bacterial])]
        scores[name] = score(test, calls)
        scores[f"{name}; bacteria"] = score(test, calls, bacterial)
        scores[f"{name}; surest bacteria"] = score(
            test, calls, surest[: round(PSORTB_COVERAGE * len(surest))]
        )
    return scores
