"""What fitting and measuring the model share."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from scipy import sparse

from benchmarks.fused.sets import HUMAN, TrainingSets
from loaders.errors import LocdbError
from loaders.gaf import GoAnnotations
from loaders.proteins import read_proteins
from locdb.predicting import CACHE, open_reference
from predictors.cache import StageCache
from predictors.esm.encoder import Encoder
from predictors.evaluation import metrics
from predictors.fusion.annotations import incidence, numbered
from predictors.fusion.level import Level
from predictors.fusion.method import Fused
from predictors.mmseqs import search_sequences
from predictors.observation import Observation, Regime
from predictors.observer import Observer
from predictors.parallel import batched
from predictors.prediction import Prediction
from predictors.reference import Reference
from predictors.search import SENSITIVITY
from predictors.training.labels import LabelledProtein

Scores = dict[str, dict[str, Any]]  # the result of `metrics.score` for each setting


class Overlaid(Reference):
    """A reference in which some entries have other terms."""

    def __init__(self, path: Path, terms: dict[str, tuple[str, ...]]) -> None:
        super().__init__(path)
        self.overlay = terms

    def terms(self, entry: int) -> tuple[str, ...]:
        return self.overlay.get(self.accession(entry)) or super().terms(entry)

    def term_table(self, accessions: Any) -> tuple[Any, sparse.csr_array, list[str]]:
        held = [self.terms_of(accession.decode()) for accession in accessions.tolist()]
        terms = sorted(set().union(*filter(None, held)))
        found = np.array([each is not None for each in held])
        return found, incidence((each or () for each in held), numbered(terms)), terms


class Bench:
    def __init__(self, data: Path) -> None:
        if (reference := open_reference()) is None:
            raise LocdbError("This needs a reference. Build one with `locdb reference`.")
        self.data, self.reference, self.sets = data, reference, TrainingSets(data, reference)
        self.encoder = Encoder(CACHE)

    def observe(
        self, proteins: Sequence[LabelledProtein], reference: Reference | None = None
    ) -> list[Observation]:
        observer = Observer(reference or self.reference, CACHE, encoder=self.encoder)
        batches = batched(proteins, 1000)
        return [o for b in batches for o in observer.observe([p.sequence for p in b], [p.group for p in b])]

    @cached_property
    def newer(self) -> Overlaid:
        """The reference with human.gaf's terms, ten years later, for all but the reserved proteins."""
        annotations = GoAnnotations([self.data / "go" / "human.gaf.gz"], self.reference.ontology)
        records = map(annotations.annotate, read_proteins(self.data / HUMAN))
        terms = {r.accession: tuple(sorted({each.term for each in r.go})) for r in records}
        return Overlaid(self.reference.path, {a: t for a, t in terms.items() if a not in self.sets.reserved})

    def pairs(self, queries: Sequence[str], targets: Sequence[str]) -> list[tuple[int, int, float]]:
        def search(_: list[str]) -> list[bytes]:
            return [msgspec.msgpack.encode(list(search_sequences(queries, targets, sensitivity=SENSITIVITY)))]

        key = " ".join([*queries, "|", *targets])
        return msgspec.msgpack.decode(StageCache(CACHE, "training-hits").through([key], search)[0])

    def regimes(
        self, queries: Sequence[Observation], training: Sequence[LabelledProtein]
    ) -> dict[str, list[Observation]]:
        """The queries under each regime, which hides close training proteins, in the reference or not."""
        close = defaultdict(list)
        for query, target, identity in self.pairs(
            [o.sequence for o in queries], [p.sequence for p in training]
        ):
            close[query].append((training[target].accession, identity))
        return {
            regime: [
                replace(each, hidden=frozenset(a for a, i in close[row] if i >= regime.max_identity)).under(
                    regime
                )
                for row, each in enumerate(queries)
            ]
            for regime in Regime
        }


def predict(
    name: str, level: Level, observations: Sequence[Observation], method: type[Fused] = Fused
) -> list[Prediction]:
    """Through the method itself, as users get it."""
    model = method.untrained(level.reference)
    model.adopt(name, level)
    run = model.predict_nuclear if name == "subnuclear" else model.predict
    return [prediction for batch in batched(observations, 1000) for prediction in run(batch)]


def score(
    proteins: Sequence[LabelledProtein], calls: metrics.Calls, rows: Collection[int] | None = None
) -> Any:
    rows = range(len(proteins)) if rows is None else rows
    return metrics.score([proteins[row].locations for row in rows], [calls[row] for row in rows])
