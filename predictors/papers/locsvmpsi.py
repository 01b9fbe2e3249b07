"""LOCSVMPSI: subcellular location from a profile and the composition of each quarter of the sequence."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np

from predictors.cache import fingerprint
from predictors.compartments import Group
from predictors.evidence import gap_call, rounded
from predictors.observation import Observation
from predictors.papers.features import pssm_features
from predictors.papers.models import LOCATION_MODELS, describe, open_model, trainable
from predictors.papers.svm import RbfSvm
from predictors.prediction import Evidence, ModuleVerdict, Prediction
from predictors.reference import Reference
from predictors.sequences import digest
from predictors.store import Arrays, Card, prefixed, save_model, under
from predictors.training.labels import LabelledProtein

MODULE = "profile"
# One lytic compartment under two names: the organism says which.
COUNTERPARTS = {"lysosome": "vacuole", "vacuole": "lysosome"}


def as_possible_in(group: Group, probabilities: dict[str, float]) -> dict[str, float]:
    """The probabilities shared out among the compartments that such a cell has."""
    possible = {slug: max(p, 1e-12) for slug, p in probabilities.items() if slug in group.compartments}
    for slug in probabilities.keys() - possible:
        if (counterpart := COUNTERPARTS.get(slug)) in possible:
            possible[counterpart] += probabilities[slug]
    total = sum(possible.values())
    return rounded({slug: p / total for slug, p in possible.items()})


class LocSvmPsi:
    name = "locsvmpsi"
    levels = ("subcellular",)
    reads_annotation = False

    def __init__(self, reference: Reference | None, card: Card, arrays: Arrays) -> None:
        self.reference, self.card = reference, card
        if arrays:
            self._adopt(arrays)

    @classmethod
    def load(cls, model: str | Path | None, reference: Reference | None) -> Self:
        return cls(reference, *open_model(model or LOCATION_MODELS[0], cls.name))

    @classmethod
    def untrained(cls, reference: Reference | None, **parameters: float) -> Self:
        """`parameters` are those of `CoupledSVC`."""
        return cls(reference, {"parameters": parameters}, {})

    @property
    def fingerprint(self) -> str:
        return fingerprint(self.card)

    def fit(self, observations: Sequence[Observation], labels: Sequence[LabelledProtein]) -> Self:
        self._fit(observations, labels)
        return self

    def save(self, path: Path) -> None:
        save_model(path, self.card, self._arrays)

    def predict(self, observations: Sequence[Observation]) -> list[Prediction]:
        return self._predictions(observations, self.svm.decisions(pssm_features(observations)))

    def leave_one_out(
        self,
        observations: Sequence[Observation],
        labels: Sequence[LabelledProtein],
        *queries: Sequence[Observation],
    ) -> list[list[Prediction]]:
        """Fits, and predicts each protein as if left out. `queries` are the proteins under each regime."""
        held_out = self._fit(observations, labels, leave_one_out=True)
        decisions = self.svm.decisions(pssm_features(observations))
        decisions[trainable(labels)] = held_out
        return [self._predictions(each, decisions) for each in queries]

    def _fit(
        self,
        observations: Sequence[Observation],
        labels: Sequence[LabelledProtein],
        leave_one_out: bool = False,
    ) -> Any:
        from predictors.papers.estimators import CoupledSVC

        rows = trainable(labels)
        observations, labels = [observations[row] for row in rows], [labels[row] for row in rows]
        estimator = CoupledSVC(**self.card["parameters"])
        fit = estimator.fit_leave_one_out if leave_one_out else estimator.fit
        result = fit(pssm_features(observations), [each.locations[0] for each in labels])
        self.card = {"parameters": estimator.get_params()} | describe(self.name, labels, self.reference)
        digests = np.array([digest(protein.sequence) for protein in labels])
        self._adopt({"digests": digests} | prefixed("svm", estimator.svm_.to_arrays()))
        return result

    def _adopt(self, arrays: Arrays) -> None:
        self._arrays, self.svm = arrays, RbfSvm.from_arrays(under("svm", arrays))
        self._digests = set(arrays["digests"].tolist())

    def _predictions(self, observations: Sequence[Observation], decisions: Any) -> list[Prediction]:
        rows = self.svm.machines.probabilities(decisions).tolist()
        scores = (dict(zip(self.svm.classes, row, strict=True)) for row in rows)
        return [self._prediction(*each) for each in zip(observations, scores, strict=True)]

    def _prediction(self, observation: Observation, scores: dict[str, float]) -> Prediction:
        group = observation.group
        if not group.is_eukaryote or not (probabilities := as_possible_in(group, scores)):
            note = (
                "this model has no class that such a cell has"
                if group.is_eukaryote
                else "use the method fused"
            )
            status = "not-covered" if group.is_eukaryote else "eukaryotes-only"
            return Prediction(status=status, method=self.name, group=group.value, notes=(note,))
        best = max(probabilities, key=probabilities.__getitem__)
        # The profile reads the sequences of homologs, hidden or not, and no annotation.
        has_family = observation.profile_depth > sum(homolog.own_entry for homolog in observation.homologs)
        return Prediction(
            method=self.name,
            group=group.value,
            calls=(gap_call(best, probabilities, self.card, observation.regime),),
            probabilities=probabilities,
            basis="homologs" if has_family else "sequence",
            in_training_set=digest(observation.sequence) in self._digests,
            evidence=Evidence(
                homologs=observation.homologs[:5],
                modules=(ModuleVerdict(MODULE, "subcellular", probabilities),),
                decided_by=MODULE,
            ),
        )
