"""GO-AA: subnuclear location from the nearest neighbour by GO terms, or else from k-peptide SVMs."""

from collections.abc import Sequence
from dataclasses import asdict
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from loaders.errors import LocdbError
from predictors.cache import fingerprint
from predictors.evidence import basis_of, gap_call, homologs_read, rounded, term_sources
from predictors.observation import Observation
from predictors.papers.locsvmpsi import LocSvmPsi, as_possible_in
from predictors.papers.models import describe, open_model, trainable
from predictors.papers.neighbours import NeighbourSearch, decide, training_arrays
from predictors.papers.options import GoOptions
from predictors.papers.peptides import PeptideSvm
from predictors.papers.similarity import Scores
from predictors.prediction import Evidence, ModuleVerdict, Prediction
from predictors.reference import Reference
from predictors.sequences import digest
from predictors.store import SHIPPED, Arrays, Card, prefixed, save_model, under
from predictors.training.labels import LabelledProtein

GO_MODULE, AA_MODULE = "go", "aa"


def softmax(nearness: Scores, sharpness: float) -> Scores:
    weights = np.exp(sharpness * nearness)
    return weights / weights.sum(axis=-1, keepdims=True)


class GoAa:
    """The paper's GO module gives no probabilities. Ours are a softmax of how near each class comes."""

    name = "go-aa"
    levels = ("subnuclear",)

    def __init__(
        self, reference: Reference | None, card: Card, arrays: Arrays, location: LocSvmPsi | None = None
    ) -> None:
        if reference is None:
            raise LocdbError("The method go-aa reads the GO terms of homologs; run `locdb reference` first.")
        self.reference, self.card, self._arrays = reference, card, arrays
        self.options = GoOptions(**card["options"])
        if location:
            self.location = location

    @classmethod
    def load(cls, model: str | Path | None, reference: Reference | None, **options: Any) -> Self:
        """`model` replaces the shipped model of its own level. `options` are those of `GoOptions`."""
        card, arrays = open_model(model or SHIPPED / cls.name, cls.name, LocSvmPsi.name)
        location = None
        if card["method"] == LocSvmPsi.name:
            location = LocSvmPsi(reference, card, arrays)
            card, arrays = open_model(SHIPPED / cls.name, cls.name)
        if card["options"] | options != card["options"]:
            # The card's figures were measured with its own options.
            card = card | {"options": card["options"] | options, "reliability": {}, "scores": []}
        return cls(reference, card, arrays, location)

    @classmethod
    def untrained(cls, reference: Reference | None, **options: Any) -> Self:
        return cls(reference, {"options": asdict(GoOptions(**options))}, {})

    @cached_property
    def location(self) -> LocSvmPsi:
        return LocSvmPsi.load(None, self.reference)

    @cached_property
    def search(self) -> NeighbourSearch:
        return NeighbourSearch(under("training", self._arrays), self.reference, self.options)

    @cached_property
    def svm(self) -> PeptideSvm:
        return PeptideSvm.from_arrays(under("svm", self._arrays))

    @property
    def fingerprint(self) -> str:
        return fingerprint(self.card, self.location.fingerprint, self.reference.fingerprint)

    def fit(self, observations: Sequence[Observation], labels: Sequence[LabelledProtein]) -> Self:
        self._fit(observations, labels)
        return self

    def save(self, path: Path) -> None:
        save_model(path, self.card, self._arrays)

    def predict(self, observations: Sequence[Observation]) -> list[Prediction]:
        located = self.location.predict(observations)
        nuclear = [
            row for row, each in enumerate(located) if each.calls and each.calls[0].compartment == "nucleus"
        ]
        refined = dict(
            zip(nuclear, self.predict_nuclear([observations[row] for row in nuclear]), strict=True)
        )
        return [self._joined(observations[row], each, refined.get(row)) for row, each in enumerate(located)]

    def predict_nuclear(self, observations: Sequence[Observation]) -> list[Prediction]:
        """The subnuclear level alone, for proteins known to be in the nucleus."""
        if not observations:
            return []
        decisions = self.svm.decisions([observation.sequence for observation in observations])
        return self._predictions(observations, self.search.similarities(observations), decisions)

    def leave_one_out(
        self,
        observations: Sequence[Observation],
        labels: Sequence[LabelledProtein],
        *queries: Sequence[Observation],
    ) -> list[list[Prediction]]:
        """Fits, and predicts each protein as if left out. `queries` are the proteins under each regime."""
        held_out = self._fit(observations, labels, leave_one_out=True)
        trained = trainable(labels)
        decisions = self.svm.decisions([protein.sequence for protein in labels])
        decisions[trained] = held_out
        others = np.arange(len(labels))[:, None] != trained
        return [self._predictions(q, self.search.similarities(q) * others, decisions) for q in queries]

    def _fit(
        self,
        observations: Sequence[Observation],
        labels: Sequence[LabelledProtein],
        leave_one_out: bool = False,
    ) -> Any:
        from scipy.optimize import minimize_scalar

        from predictors.papers.estimators import PeptideSVC

        rows = trainable(labels)
        observations, labels = [observations[row] for row in rows], [labels[row] for row in rows]
        estimator = PeptideSVC()
        fit = estimator.fit_leave_one_out if leave_one_out else estimator.fit
        result = fit([p.sequence for p in labels], [p.locations[0] for p in labels])
        training = training_arrays(observations, labels)
        self._arrays = prefixed("training", training) | prefixed("svm", estimator.svm_.to_arrays())
        self.svm, self.search = estimator.svm_, NeighbourSearch(training, self.reference, self.options)
        self.card = {"options": asdict(self.options), "parameters": estimator.get_params()}
        self.card |= describe(self.name, labels, self.reference)

        similarities = self.search.similarities(observations)
        np.fill_diagonal(similarities, 0)
        members = self._members()
        _, nearness = decide(similarities, members, self.options.neighbours)
        fitted = minimize_scalar(lambda s: -np.log(softmax(nearness, s)[members]).sum(), bounds=(0.5, 10))
        self._arrays["sharpness"] = np.round(fitted.x, 3)
        return result

    def _members(self) -> NDArray[np.bool_]:
        return self._arrays["training.locations"][:, None] == np.array(self.card["classes"])

    def _predictions(
        self, observations: Sequence[Observation], similarities: Scores, decisions: Scores
    ) -> list[Prediction]:
        classes, members = self.card["classes"], self._members()
        possible = np.array([[slug in each.group.compartments for slug in classes] for each in observations])
        similarities *= possible[:, members.argmax(axis=1)]
        choices, nearness = decide(similarities, members, self.options.neighbours)
        votes, by_svm = self.svm.vote(decisions)
        by_go = softmax(nearness, float(self._arrays["sharpness"]))
        predictions = []
        for row, observation in enumerate(observations):
            scores = {AA_MODULE: by_svm[row]} | ({GO_MODULE: by_go[row]} if nearness[row].any() else {})
            choice = choices[row] if choices[row] >= 0 else np.where(possible[row], votes[row], -1).argmax()
            decider = GO_MODULE if choices[row] >= 0 else AA_MODULE
            predictions.append(
                self._refined(observation, classes[choice], decider, scores, similarities[row])
            )
        return predictions

    def _refined(
        self,
        observation: Observation,
        call: str,
        decider: str,
        scores: dict[str, Scores],
        similarities: Scores,
    ) -> Prediction:
        verdicts = {
            module: as_possible_in(observation.group, dict(zip(self.card["classes"], row, strict=True)))
            for module, row in scores.items()
        }
        if not (probabilities := verdicts[decider]):
            return Prediction(status="not-covered", method=self.name, group=observation.group.value)
        read = homologs_read(observation, self.options.homologs, self.options.max_evalue)
        return Prediction(
            method=self.name,
            group=observation.group.value,
            subnuclear_calls=(gap_call(call, probabilities, self.card, observation.regime),),
            probabilities=probabilities,
            basis=basis_of(read if decider == GO_MODULE else ()),
            in_training_set=digest(observation.sequence) in self._arrays["training.digests"],
            evidence=Evidence(
                subnuclear_neighbour=self.search.nearest(observation, similarities),
                modules=tuple(ModuleVerdict(module, "subnuclear", each) for module, each in verdicts.items()),
                subnuclear_decided_by=decider,
            ),
        )

    def _joined(
        self, observation: Observation, located: Prediction, refined: Prediction | None
    ) -> Prediction:
        if located.status != "ok":
            return replace(located, method=self.name)
        homologs, max_evalue = self.options.homologs, self.options.max_evalue
        evidence = replace(
            located.evidence,
            homologs=observation.homologs[: max(homologs, len(located.evidence.homologs))],
            terms=term_sources(observation, self.reference.ontology, homologs, max_evalue),
        )
        if refined is None or refined.status != "ok":
            return replace(located, method=self.name, evidence=evidence)
        # A part of the nucleus is never likelier than the whole.
        joint = rounded({slug: p * located.calls[0].probability for slug, p in refined.probabilities.items()})
        return replace(
            located,
            method=self.name,
            subnuclear_calls=tuple(
                replace(c, probability=joint[c.compartment]) for c in refined.subnuclear_calls
            ),
            probabilities=located.probabilities | joint,
            basis=located.basis if refined.basis == "sequence" else refined.basis,
            in_training_set=located.in_training_set or refined.in_training_set,
            evidence=replace(
                evidence,
                subnuclear_neighbour=refined.evidence.subnuclear_neighbour,
                modules=evidence.modules + refined.evidence.modules,
                subnuclear_decided_by=refined.evidence.subnuclear_decided_by,
            ),
        )
