"""From records to predictions: the one path that the command line, builds and web jobs share."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from importlib import metadata
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from loaders.errors import LocdbError
from loaders.records import ProteinRecord
from loaders.taxonomy import Taxonomy
from predictors.cache import StageCache, fingerprint
from predictors.compartments import Group
from predictors.esm.encoder import Encoder
from predictors.fusion import domain
from predictors.groups import GroupFinder
from predictors.methods import DEFAULT_METHOD, Method, method_named
from predictors.observation import Regime
from predictors.observer import Observer
from predictors.parallel import batched, map_ahead
from predictors.prediction import Prediction
from predictors.profile import like_ours, summarise
from predictors.reference import Reference
from predictors.sequences import encode

BATCH_SIZE = 400
_DECODER = msgspec.msgpack.Decoder(Prediction)


class Predictor:
    """A method with all that it needs. It may be used from several threads, and sent to other processes.

    `pssms` holds PSI-BLAST's scores by sequence, to use in place of the search's. `options` go to the method.
    """

    def __init__(
        self,
        method: str = DEFAULT_METHOD,
        reference: Reference | None = None,
        model: str | Path | None = None,
        regime: Regime | str = Regime.ANNOTATED,
        cache: Path | None = None,
        threads: int | None = None,
        pssms: Mapping[str, NDArray[Any]] | None = None,
        options: Mapping[str, Any] | None = None,
    ) -> None:
        self._arguments = (method, reference, model, regime, cache, threads, pssms, options)
        entry = method_named(method)
        if entry.needs_reference and reference is None:
            raise LocdbError(f"The method {method} needs a reference. Build one with `locdb reference`.")
        self.name, self.reference, self.regime = method, reference, Regime(regime)
        self.options = dict(options or {})
        self.method: Method = entry.implementation.load(model, reference, **self.options)
        self._encoder = Encoder(cache, threads)
        self._observer = Observer(
            reference, cache, threads, self._encoder if entry.needs_embeddings else None
        )
        self._profiles = {
            sequence: like_ours(encode(sequence), summarise(encode(sequence), np.asarray(scores)))
            for sequence, scores in (pssms or {}).items()
        }
        self.fingerprint = fingerprint(
            metadata.version("locdb"),
            method,
            self.method.fingerprint,
            self._encoder.fingerprint,
            domain.fingerprint(),
            self.options,
            self.regime,
            None if reference is None else reference.fingerprint,
            {sequence: profile.tolist() for sequence, profile in self._profiles.items()},
        )
        self._cache = StageCache(cache, "predictions", self.fingerprint)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self._arguments

    def describe(self) -> dict[str, Any]:
        """What the predictions depend on, for a manifest."""
        return {
            "method": self.name,
            "model": self.method.fingerprint,
            "options": self.options,
            "regime": self.regime.value,
            "reference": None if self.reference is None else self.reference.info,
            "fingerprint": self.fingerprint,
        }

    def predict(
        self, records: Iterable[ProteinRecord], taxon: int | None = None, taxonomy: Taxonomy | None = None
    ) -> Iterator[tuple[ProteinRecord, Prediction]]:
        """Each record with its prediction, in order. `taxon` overrides the records' own."""
        groups = GroupFinder(taxon, taxonomy)

        def predict_batch(batch: list[ProteinRecord]) -> list[tuple[ProteinRecord, Prediction]]:
            tasks = [self._task(record, groups) for record in batch]
            keys = [task for task in tasks if isinstance(task, str)]
            done = map(_DECODER.decode, self._cache.through(keys, self._compute))
            return [(r, next(done) if isinstance(t, str) else t) for r, t in zip(batch, tasks, strict=True)]

        # With two batches under way, one keeps the cores busy while the other is in Python.
        # BLAS's own threads would only spin beside them.
        with threadpool_limits(1, "blas"):
            for pairs in map_ahead(predict_batch, batched(records, BATCH_SIZE), threads=2):
                yield from pairs

    def recall(
        self, records: Sequence[ProteinRecord], taxon: int | None = None, taxonomy: Taxonomy | None = None
    ) -> list[Prediction | None]:
        """The predictions that take no work, being in the cache, and None for the others."""
        groups = GroupFinder(taxon, taxonomy)
        tasks = [self._task(record, groups) for record in records]
        stored = self._cache.get([task for task in tasks if isinstance(task, str)])
        known = {key: _DECODER.decode(packed) for key, packed in stored.items()}
        return [known.get(task) if isinstance(task, str) else task for task in tasks]

    def remember(
        self,
        records: Sequence[ProteinRecord],
        predictions: Sequence[Prediction],
        taxon: int | None = None,
        taxonomy: Taxonomy | None = None,
    ) -> None:
        """Caches predictions that a predictor with the same fingerprint made elsewhere."""
        groups = GroupFinder(taxon, taxonomy)
        pairs = zip((self._task(record, groups) for record in records), predictions, strict=True)
        self._cache.put({task: msgspec.msgpack.encode(made) for task, made in pairs if isinstance(task, str)})

    def _task(self, record: ProteinRecord, groups: GroupFinder) -> str | Prediction:
        """The cache key, GROUP:SEQUENCE, or the answer itself if there is nothing to predict."""
        if record.status != "ok":
            return Prediction(status=record.status, method=self.name, notes=record.notes)
        if (group := groups.of(record)) is Group.VIRUS:
            return Prediction(status="virus-not-covered", method=self.name, group=group.value)
        return f"{group or ''}:{record.sequence}"

    def _compute(self, keys: Sequence[str]) -> list[bytes]:
        names, sequences = zip(*(key.split(":") for key in keys), strict=True)
        observed = self._observer.observe(sequences, [Group(n or "eukaryote") for n in names], self.regime)
        observations = [replace(o, profile=self._profiles.get(o.sequence, o.profile)) for o in observed]
        unnamed = [row for row, name in enumerate(names) if not name]
        inferred = domain.infer_groups([observations[row] for row in unnamed], self._encoder)
        for row, (group, _) in zip(unnamed, inferred, strict=True):
            observations[row] = replace(observations[row], group=group)
        made = self.method.predict(observations)
        for row, (_, note) in zip(unnamed, inferred, strict=True):
            made[row] = msgspec.structs.replace(made[row], notes=(*made[row].notes, note))
        return list(map(msgspec.msgpack.encode, made))
