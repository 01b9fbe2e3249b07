"""Refits the models of the papers' methods that ship in the package."""

import random
from collections.abc import Iterator

import numpy as np
from msgspec.structs import replace

from benchmarks.papers.bench import Bench
from benchmarks.papers.locsvmpsi import grid
from loaders.proteins import read_proteins
from predictors.evaluation.experiment import Experiment
from predictors.evaluation.report import table, with_interval
from predictors.evaluation.splits import Fold, homology_folds, partition_folds
from predictors.location_terms import compartments_of_go, compartments_of_location, is_experimental
from predictors.papers.features import pssm_features
from predictors.papers.goaa import GoAa
from predictors.papers.locsvmpsi import LocSvmPsi
from predictors.store import SHIPPED
from predictors.training.labels import CLASS_SETS, LabelledProtein, restrict
from predictors.training.published import published_set
from predictors.training.trainer import train

# Most training proteins become support vectors, so these counts set the package's size.
SIZES = {"four": 8_000, "twelve": 13_000}
TESTED = "0"  # the first of DeepLoc 2's homology partitions


def one_location(bench: Bench) -> list[LabelledProtein]:
    """DeepLoc 2's single-location proteins, shuffled, with the cytoskeleton told from the cytoplasm."""
    reference = bench.reference
    in_cytoskeleton = {
        record.accession
        for record in read_proteins(bench.data / "uniprot" / "human-locations.tsv.gz")
        for comment in record.locations
        if not comment.isoform
        and any(map(is_experimental, comment.evidence))
        and "cytoskeleton" in compartments_of_location(comment.location)
    }

    def refined(protein: LabelledProtein) -> LabelledProtein:
        terms = reference.terms_of(protein.accession) or ()
        curated = protein.accession in in_cytoskeleton or any(
            "cytoskeleton" in compartments_of_go(term, reference.ontology) for term in terms
        )
        is_refined = curated and protein.locations == ("cytoplasm",)
        return replace(protein, locations=("cytoskeleton",)) if is_refined else protein

    proteins = [refined(each) for each in published_set(bench.data, "deeploc2") if len(each.locations) == 1]
    random.Random(0).shuffle(proteins)
    return proteins


def profile_grid(bench: Bench, proteins: list[LabelledProtein]) -> dict[tuple[float, float], float]:
    """The MCC of each (C, gamma), without the partition that the models are scored on."""
    proteins = [protein for protein in proteins if protein.partition != TESTED]
    features = pssm_features(bench.experiment(LocSvmPsi, proteins).annotated)
    return grid(
        features, np.array([protein.locations[0] for protein in proteins]), partition_folds(proteins)[0]
    )


def ship(name: str, experiment: Experiment, classes: str, folds: list[Fold], test: str, source: str) -> str:
    model = train(experiment, CLASS_SETS[classes], folds, test)
    model.card["training_set"] = source
    model.save(SHIPPED / name)
    return table(
        [name, "", ""], ([s["regime"], s["measure"], with_interval(s)] for s in model.card["scores"])
    )


def locsvmpsi(bench: Bench) -> Iterator[str]:
    proteins = one_location(bench)
    scores = profile_grid(bench, restrict(proteins, CLASS_SETS["twelve"])[:5000])
    yield table(["C", "gamma", "MCC"], ([*pair, f"{mcc:.3f}"] for pair, mcc in scores.items()))
    parameters = dict(zip(("C", "gamma"), max(scores, key=scores.__getitem__), strict=True))
    for classes, size in SIZES.items():
        sample = restrict(proteins, CLASS_SETS[classes])[:size]
        (fold,) = (each for each in partition_folds(sample) if sample[each.test[0]].partition == TESTED)
        yield ship(
            f"{classes}-class",
            bench.experiment(LocSvmPsi, sample, **parameters),
            classes,
            [fold],
            f"{len(fold.test):,} single-location proteins of DeepLoc 2, one of its homology partitions",
            "A sample of DeepLoc 2's set (Thumuluri et al. 2022), labelled by UniProt's curators",
        )


def go_aa(bench: Bench) -> Iterator[str]:
    proteins = restrict(published_set(bench.data, "locnuclei"), CLASS_SETS["six"])
    experiment = bench.experiment(GoAa, [protein for protein in proteins if len(protein.locations) == 1])
    yield ship(
        "go-aa",
        experiment,
        "six",
        homology_folds(experiment.proteins, experiment.identities, 5),
        f"{len(experiment.proteins):,} single-location proteins of LocNuclei, in 5 folds split by homology",
        "LocNuclei's set (Littmann et al. 2019)",
    )
