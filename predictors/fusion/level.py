"""One level of the cell, such as the parts of the nucleus: its modules, and the layers that fuse them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from predictors.compartments import Group
from predictors.fusion.annotations import Annotations
from predictors.fusion.embedding import EmbeddingClassifier, Opinions, embedding_features
from predictors.fusion.go_terms import PLACES, GoTermClassifier, closeness, homolog_votes
from predictors.fusion.neighbours import GoNeighbours, Votes
from predictors.fusion.network import Floats, Network
from predictors.fusion.reduced_svm import ReducedSvm
from predictors.observation import Observation
from predictors.papers.features import pssm_features
from predictors.reference import Reference
from predictors.store import Arrays, Card, under

# The kinds of cell that fusion tells apart. Archaea have too few labels for a column of their own.
KINDS = (
    (Group.ANIMAL,),
    (Group.FUNGUS,),
    (Group.PLANT,),
    (Group.DIDERM,),
    (Group.MONODERM, Group.ARCHAEON),
)


class Batch:
    """Observations, with the features that the levels share."""

    def __init__(self, observations: Sequence[Observation], reference: Reference | None) -> None:
        self.observations, self.reference = observations, reference

    @cached_property
    def embeddings(self) -> NDArray[np.float32]:
        return embedding_features(
            [o.sequence for o in self.observations], [o.embedding for o in self.observations]
        )

    @cached_property
    def profiles(self) -> NDArray[np.float32]:
        return pssm_features(self.observations)

    @cached_property
    def annotations(self) -> Annotations:
        assert self.reference is not None
        return Annotations(self.observations, self.reference.ontology)


class Outputs(NamedTuple):
    """By module: its scores from 0 to 1, and the columns that it gives the fusion layer."""

    verdicts: dict[str, Floats]
    columns: dict[str, list[Any]]
    votes: Votes | None = None

    def inputs(self, without: Collection[str] = ()) -> Floats:
        return np.column_stack(
            [part for name, parts in self.columns.items() if name not in without for part in parts]
        )


@dataclass
class Level:
    card: Card
    arrays: Arrays
    reference: Reference | None

    @property
    def classes(self) -> list[str]:
        return self.card["classes"]

    @cached_property
    def embedding(self) -> EmbeddingClassifier:
        return EmbeddingClassifier.from_arrays(under("embedding", self.arrays))

    @cached_property
    def profile(self) -> ReducedSvm:
        return ReducedSvm(**under("profile", self.arrays))

    @cached_property
    def go_terms(self) -> GoTermClassifier:
        return GoTermClassifier.from_arrays(under("go-terms", self.arrays))

    @cached_property
    def neighbours(self) -> GoNeighbours:
        assert self.reference is not None
        return GoNeighbours(under("training", self.arrays), self.classes, self.reference)

    def predict(self, batch: Batch, method: str) -> tuple[Floats, Outputs]:
        """Calibrated probabilities, proteins x classes, with what they were made from."""
        outputs = self.from_sequence(batch, self.embedding.opinions(batch.embeddings))
        if method == "fused":
            outputs = self.with_annotation(batch, outputs)
        logits = Network(**under(method, self.arrays)).logits(outputs.inputs())
        return expit(logits), outputs

    def from_sequence(
        self, batch: Batch, embedded: Opinions, folds: NDArray[np.intp] | None = None
    ) -> Outputs:
        """The modules that read no annotation. `folds` are those of training proteins, to hold them out."""
        profile = self.profile.scores(batch.profiles, folds)
        depth = np.array([each.profile_depth for each in batch.observations])
        kinds = [
            [self.card["reads_organism"] and each.group in kind for kind in KINDS]
            for each in batch.observations
        ]
        columns: dict[str, list[Any]] = {
            "embedding": [embedded.logits / 3, expit(embedded.logits), 3 * embedded.scores],
            "profile": [2 * profile, np.log1p(depth) / 3, depth > 0],
            "organism": [kinds],
        }
        verdict = (expit(embedded.logits) + embedded.scores.clip(0, 1)) / 2
        return Outputs({"embedding": verdict, "profile": profile.clip(0, 1)}, columns)

    def with_annotation(
        self, batch: Batch, outputs: Outputs, folds: NDArray[np.intp] | None = None
    ) -> Outputs:
        annotations = batch.annotations
        terms = self.go_terms.logits(annotations, folds)
        votes = self.neighbours.votes(batch.observations, annotations, folds)
        located = homolog_votes(annotations)
        annotated = (np.diff(annotations.holds.indptr)[annotations.sets] > 0).any(axis=1)[:, None]
        verdicts = {
            "go-terms": annotated * expit(terms),
            "go-neighbours": votes.shares,
            "homologs": located[0][:, [PLACES[slug] for slug in self.classes]],
        }
        columns = {
            "go-terms": [annotated * terms / 3, verdicts["go-terms"]],
            "go-neighbours": [votes.shares, votes.similarity],
            "homologs": located,
            "closeness": [closeness(annotations)],
        }
        return Outputs(outputs.verdicts | verdicts, outputs.columns | columns, votes)
