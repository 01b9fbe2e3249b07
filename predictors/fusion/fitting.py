"""Fitting a level. Fusion sees only what the modules say of proteins that they were not fitted to."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from predictors.compartments import with_parents
from predictors.evaluation.splits import all_against_all, homology_folds
from predictors.fusion.calls import SEQUENCE, best_thresholds, measure_reliability
from predictors.fusion.embedding import EmbeddingClassifier
from predictors.fusion.go_terms import GoTermClassifier
from predictors.fusion.level import Batch, Level, Outputs
from predictors.fusion.neighbours import training_arrays
from predictors.fusion.network import Floats, Recipe, Targets, cross_fit
from predictors.fusion.reduced_svm import ReducedSvm, SvmRecipe
from predictors.fusion.views import BARE, NEWER, THIN, training_views
from predictors.observation import Observation, Regime
from predictors.reference import Reference
from predictors.store import prefixed
from predictors.training.labels import LabelledProtein

FOLDS, FEWEST_PROTEINS = 5, 30


class Recipes(NamedTuple):
    embedding: Recipe
    embedding_svm: SvmRecipe
    go_terms: Recipe
    fusion: Recipe


LARGE_SET = 10_000
LARGE = Recipes(
    Recipe(192, 12, 0.6), SvmRecipe(4000, 0.75, 1, False), Recipe(64, 4, 0.2), Recipe(96, 8, 0.05, rate=3e-3)
)
SMALL = Recipes(
    Recipe(64, 16, 0.55), SvmRecipe(1500, 0.75, 1, False), Recipe(32, 6, 0.2), Recipe(64, 8, 0.12, rate=3e-3)
)
PROFILE = SvmRecipe(1200, 0.5, 0.3, True)


def inner_folds(proteins: Sequence[LabelledProtein]) -> NDArray[np.intp]:
    """The proteins' own partitions if they have three to ten, else folds split by homology."""
    names, folds = np.unique([each.partition for each in proteins], return_inverse=True)
    if not 3 <= len(names) <= 10 or "" in names:
        identities = all_against_all([each.sequence for each in proteins])
        for number, fold in enumerate(homology_folds(proteins, identities, FOLDS)):
            folds[fold.test] = number
    return folds


class Training:
    """Fits the modules to observations in the annotated regime; `finish` then fits the fusion layers.

    With no reference, only the method `sequence` is fitted. `newer` holds the same sequences with later,
    richer annotation, which the model then learns to read too.
    """

    def __init__(
        self,
        observations: Sequence[Observation],
        proteins: Sequence[LabelledProtein],
        classes: Sequence[str],
        reference: Reference | None,
        weights: Floats | None = None,
        reads_organism: bool = True,
        newer: Reference | None = None,
    ) -> None:
        labels = np.array([[slug in with_parents(each.locations) for slug in classes] for each in proteins])
        weights = np.ones(len(labels)) if weights is None else weights / weights.mean()
        self.targets = targets = Targets(labels, weights, inner_folds(proteins))
        self.recipes = LARGE if len(labels) >= LARGE_SET else SMALL
        self.views = views = {
            name: Batch(view, newer if name == NEWER else reference)
            for name, view in training_views(observations, newer).items()
        }
        full = views[Regime.ANNOTATED]
        profiles = np.vstack([full.profiles, views[BARE].profiles])
        modules = {
            "embedding": EmbeddingClassifier.fit(
                full.embeddings, targets, self.recipes.embedding, self.recipes.embedding_svm
            ).to_arrays(),
            "profile": ReducedSvm.fit(profiles, targets.repeated(2), PROFILE).to_arrays(),
            "training": training_arrays(observations, [each.accession for each in proteins], labels),
        }
        if reference is not None:
            annotations = [view.annotations for name, view in views.items() if name not in (THIN, BARE)]
            modules["go-terms"] = GoTermClassifier.fit(
                annotations, targets, self.recipes.go_terms
            ).to_arrays()
        card = {
            "classes": list(classes),
            "reads_organism": reads_organism,
            "thresholds": {},
            "reliability": {},
        }
        self.level = Level(card, {}, reference)
        for name, arrays in modules.items():
            self.level.arrays |= prefixed(name, arrays)

    @cached_property
    def held_out(self) -> dict[str, dict[str, Outputs]]:
        """By method and view, what the modules say of each protein when its fold is left out."""
        level, folds = self.level, self.targets.folds
        embedded = level.embedding.opinions(self.views[Regime.ANNOTATED].embeddings, folds)
        plain = {name: level.from_sequence(view, embedded, folds) for name, view in self.views.items()}
        outputs = {SEQUENCE: {SEQUENCE: plain[Regime.ANNOTATED], BARE: plain[BARE]}}
        if level.reference is not None:
            outputs["fused"] = {
                name: replace(level, reference=view.reference).with_annotation(view, plain[name], folds)
                for name, view in self.views.items()
            }
        return outputs

    def finish(self) -> Level:
        level, (labels, _, folds) = self.level, self.targets
        for method, views in self.held_out.items():
            inputs = {name: outputs.inputs() for name, outputs in views.items()}
            network = cross_fit(
                np.vstack(list(inputs.values())), self.targets.repeated(len(views)), self.recipes.fusion
            )
            level.arrays |= prefixed(method, network.to_arrays())
            for name in (name for name in views if name not in (THIN, BARE, NEWER)):
                chances = expit(network.logits(inputs[name], folds))
                level.card["thresholds"][name] = dict(
                    zip(level.classes, best_thresholds(labels, chances), strict=True)
                )
                level.card["reliability"][name] = measure_reliability(level.classes, self.targets, chances)
        return level
