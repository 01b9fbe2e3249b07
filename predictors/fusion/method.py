"""The methods `fused` and `sequence`, whose one model has levels for eukaryotes, nuclei and prokaryotes."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
from msgspec.structs import replace
from scipy.special import expit

from loaders.errors import InputError
from predictors.cache import fingerprint
from predictors.compartments import SUBNUCLEAR
from predictors.fusion.embedding import EmbeddingClassifier
from predictors.fusion.explaining import described, joined, levelled
from predictors.fusion.level import Batch, Level
from predictors.observation import Observation
from predictors.papers.models import open_model
from predictors.prediction import Prediction
from predictors.reference import Reference
from predictors.store import SHIPPED, Arrays, Card, prefixed, save_model, under
from predictors.training.labels import LabelledProtein, default_classes, restrict

EUKARYOTE, NUCLEUS, PROKARYOTE = "eukaryote", "subnuclear", "prokaryote"


class Fused:
    """Weighs the language model, the profile and the homologs' GO annotation."""

    name = "fused"
    levels = ("subcellular", "subnuclear")

    def __init__(self, reference: Reference | None, card: Card, arrays: Arrays) -> None:
        self.reference, self.card, self.arrays = reference, card, arrays
        self.parts = {
            name: Level(each, under(name, arrays), reference) for name, each in card["levels"].items()
        }

    @classmethod
    def load(cls, model: str | Path | None, reference: Reference | None) -> Self:
        card, arrays = open_model(model or SHIPPED / Fused.name, cls.name, Fused.name)
        return cls(reference, card, arrays)

    @classmethod
    def untrained(cls, reference: Reference | None) -> Self:
        method = "sequence" if reference is None else Fused.name
        info = None if reference is None else reference.info
        return cls(
            reference, {"method": method, "reference": info, "levels": {}, "training_accessions": []}, {}
        )

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint(self.card.get("sha256"), self.card["levels"])

    def fit(self, observations: Sequence[Observation], labels: Sequence[LabelledProtein]) -> Self:
        """Fits each level that has enough labels. Proteins outside every class of a level stay out of it."""
        from predictors.fusion.fitting import FEWEST_PROTEINS, Training

        observed = {each.sequence: each for each in observations}
        eukaryotic = [each for each in labels if each.group.is_eukaryote]
        prokaryotic = [each for each in labels if each.group.is_prokaryote]
        for name, proteins, classes in (
            (EUKARYOTE, eukaryotic, default_classes(eukaryotic, "subcellular")),
            (NUCLEUS, eukaryotic, [s for s in SUBNUCLEAR if any(s in each.locations for each in eukaryotic)]),
            (PROKARYOTE, prokaryotic, default_classes(prokaryotic, "subcellular")),
        ):
            if len(classes) > 1 and len(chosen := restrict(proteins, classes)) >= FEWEST_PROTEINS:
                seen = [observed[each.sequence] for each in chosen]
                self.adopt(
                    name, Training(seen, chosen, classes, self.reference, None, name != NUCLEUS).finish()
                )
        if not self.parts:
            raise InputError(
                "labels", f"training needs {FEWEST_PROTEINS} proteins or more, in at least two classes"
            )
        return self

    def adopt(self, name: str, level: Level) -> None:
        self.parts[name], self.card["levels"][name] = level, level.card
        self.arrays |= prefixed(name, level.arrays)
        accessions = (each.decode() for each in level.arrays["training.accessions"].tolist())
        self.card["training_accessions"] = sorted({*self.card["training_accessions"], *accessions})

    def save(self, path: Path) -> None:
        save_model(path, self.card, self.arrays)

    def predict(self, observations: Sequence[Observation]) -> list[Prediction]:
        rows = range(len(observations))
        made = self._level(PROKARYOTE, observations, [r for r in rows if observations[r].group.is_prokaryote])
        made |= self._level(EUKARYOTE, observations, [r for r in rows if observations[r].group.is_eukaryote])
        missing = Prediction(status="not-covered", notes=("this model has no class that such a cell has",))
        return [
            described(made.get(row, missing), each, self.name, self.reference)
            for row, each in enumerate(observations)
        ]

    def predict_nuclear(self, observations: Sequence[Observation]) -> list[Prediction]:
        """The subnuclear level alone, for proteins known to be in the nucleus."""
        made = self._level(NUCLEUS, observations, range(len(observations)))
        return [made.get(row, Prediction(status="not-covered")) for row in range(len(observations))]

    def _level(
        self, name: str, observations: Sequence[Observation], rows: Sequence[int]
    ) -> dict[int, Prediction]:
        if not rows or name not in self.parts:
            return {}
        batch = Batch([observations[row] for row in rows], self.reference)
        made = levelled(self.parts[name], batch, self.name, subnuclear=name == NUCLEUS)
        if name == EUKARYOTE:
            made = self._refined(made, batch)
        return {
            row: prediction for row, prediction in zip(rows, made, strict=True) if prediction.probabilities
        }

    def _refined(self, made: list[Prediction], batch: Batch) -> list[Prediction]:
        """Adds the parts of the nucleus, and whether the protein is in a membrane."""
        if NUCLEUS in self.parts:
            nuclear = np.array([each.probabilities.get("nucleus", 0) for each in made])
            inside = levelled(self.parts[NUCLEUS], batch, self.name, subnuclear=True, scales=nuclear)
            made = list(map(joined, made, inside))
        if self._membrane:
            chances = expit(self._membrane.logits(batch.embeddings))[:, 0].round(4).tolist()
            made = [
                replace(each, evidence=replace(each.evidence, membrane_probability=chance))
                for each, chance in zip(made, chances, strict=True)
            ]
        return made

    @cached_property
    def _membrane(self) -> Any:
        arrays = under("membrane", self.arrays)
        return arrays and EmbeddingClassifier.from_arrays(arrays)


class SequenceOnly(Fused):
    """Reads no annotation: the language model, and the profile if there is a reference."""

    name = "sequence"
