"""Fits the shipped models on all the training proteins."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.special import expit

from benchmarks.fused.bench import Bench
from benchmarks.fused.eukaryotes import CLASSES
from benchmarks.fused.others import fit_nuclear, partitioned
from predictors.compartments import PROKARYOTIC
from predictors.evaluation import metrics
from predictors.fusion import domain
from predictors.fusion.embedding import EmbeddingClassifier, embedding_features
from predictors.fusion.fitting import FOLDS, Training
from predictors.fusion.method import EUKARYOTE, NUCLEUS, PROKARYOTE, Fused
from predictors.fusion.network import Recipe, Targets
from predictors.prediction import Call
from predictors.store import SHIPPED, Arrays, prefixed, save_model
from predictors.training.labels import LabelledProtein

CREDIT = (
    "Labels: DeepLoc 2 (Thumuluri et al. 2022), LocNuclei (Littmann et al. 2019), PSORTb 3 (Yu et al. 2010), "
    "the Human Protein Atlas, and the curators of UniProt and the Gene Ontology. "
    "Embeddings: ESM-2 (Lin et al. 2023)."
)


def refit(bench: Bench) -> None:
    sets, model = bench.sets, Fused.untrained(bench.reference)
    eukaryotes, prokaryotes = sets.eukaryotes, partitioned(sets.prokaryotes, FOLDS)[0]
    nuclear = partitioned(sets.nuclear, 10)[0]
    training = Training(bench.observe(eukaryotes), eukaryotes, CLASSES, bench.reference, newer=bench.newer)
    model.adopt(EUKARYOTE, training.finish())
    model.adopt(NUCLEUS, fit_nuclear(bench, nuclear, bench.observe(nuclear)))
    model.adopt(
        PROKARYOTE, Training(bench.observe(prokaryotes), prokaryotes, PROKARYOTIC, bench.reference).finish()
    )
    arrays, model.card["membrane"] = yes_or_no(
        bench, eukaryotes, [sets.in_membrane[p.accession] for p in eukaryotes]
    )
    model.arrays |= prefixed("membrane", arrays)
    model.card["credit"] = CREDIT
    model.save(SHIPPED / Fused.name)

    both = eukaryotes + prokaryotes
    arrays, figures = yes_or_no(bench, both, [each.group.is_prokaryote for each in both])
    card = {"purpose": "tells prokaryotic from eukaryotic sequences", "credit": CREDIT, "held_out": figures}
    save_model(
        domain.PATH, card | {"training": "the eukaryotes and prokaryotes of the model `fused`"}, arrays
    )


def yes_or_no(
    bench: Bench, proteins: Sequence[LabelledProtein], answers: list[bool]
) -> tuple[Arrays, dict[str, Any]]:
    """A classifier on the embedding, and its held-out accuracy."""
    sequences, labels = [each.sequence for each in proteins], np.array(answers)
    features = embedding_features(sequences, bench.encoder.embed(sequences))
    folds = np.array([int(each.partition) for each in proteins])
    classifier = EmbeddingClassifier.fit(
        features, Targets(labels[:, None], np.ones(len(labels)), folds), Recipe(16, 6, 0.2)
    )
    chances = expit(classifier.logits(features, folds))[:, 0].tolist()
    calls = [[Call("yes" if chance > 0.5 else "no", max(chance, 1 - chance), 1)] for chance in chances]
    scores = metrics.score([["yes" if answer else "no"] for answer in answers], calls)
    by_answer = {f"accuracy_if_{answer}": each["accuracy"] for answer, each in scores["classes"].items()}
    return classifier.to_arrays(), {"accuracy": scores["overall"]["accuracy"]} | by_answer
