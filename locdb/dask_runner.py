"""Shards as tasks on a Dask cluster.

A worker uses the reference and the cache of its own LOCDB_HOME, so the machines need share no files.
"""

import logging
from argparse import ArgumentParser
from collections.abc import Callable, Mapping
from concurrent.futures import CancelledError
from pathlib import Path
from typing import Any

import msgspec

from loaders.errors import LocdbError
from loaders.records import ProteinRecord
from locdb import predicting
from locdb.shards import Result, Shard
from predictors.pipeline import Predictor
from predictors.prediction import Prediction

try:
    from distributed import Client, KilledWorker
except ImportError as error:
    raise LocdbError("--scheduler needs Dask: install locdb with its `cluster` extra") from error

logger = logging.getLogger(__name__)
_predictors: dict[str, Predictor] = {}  # on a worker, the one that it last used


class DaskRunner:
    def __init__(
        self, predictor: Predictor, options: Mapping[str, Any], advance: Callable[[int], None]
    ) -> None:
        self.predictor, self.advance, self.address = predictor, advance, options["scheduler"]
        parser = ArgumentParser()
        predicting.add_options(parser)
        self.options = {name: options.get(name) for name in vars(parser.parse_args([]))}
        self.options |= {
            "method": predictor.name,
            "pssm": [path.resolve() for path in options.get("pssm") or ()],
        }
        if (model := options.get("model")) and Path(model).exists():
            self.options["model"] = str(Path(model).resolve())
        try:
            self.client = Client(self.address, set_as_default=False)
        except (OSError, ValueError) as error:
            raise LocdbError(f"no Dask scheduler answers at {self.address} ({error})") from error
        if not self.client.nthreads():
            logger.info("Waiting for workers to join %s", self.address)

    def submit(self, shard: Shard) -> Result:
        """Only what this machine's cache lacks is sent. Dask gives a lost worker's tasks to the others."""
        known = self.predictor.recall(shard.records, shard.taxon)
        missing = [
            record for record, prediction in zip(shard.records, known, strict=True) if prediction is None
        ]
        task = (self.options, self.predictor.fingerprint, msgspec.msgpack.encode(missing), shard.taxon)
        future = self._call(self.client.submit, predict_packed, *task, pure=False) if missing else None

        def result() -> list[Prediction]:
            computed = (
                msgspec.msgpack.decode(self._call(future.result), type=list[Prediction]) if future else []
            )
            self.predictor.remember(missing, computed, shard.taxon)
            self.advance(len(known))
            fresh = iter(computed)
            return [prediction or next(fresh) for prediction in known]

        return result

    def capacity(self) -> int:
        """Enough to keep every worker busy while the oldest shard is awaited."""
        return max(4, 2 * sum(self._call(self.client.nthreads).values()))

    def close(self) -> None:
        self.client.close()

    def _call(self, function: Callable[..., Any], *arguments: Any, **keywords: Any) -> Any:
        try:
            return function(*arguments, **keywords)
        except KilledWorker as error:
            raise LocdbError("several workers in a row died on one shard; give them more memory") from error
        except Exception as error:
            if self.client.status == "running" and not isinstance(error, CancelledError | OSError):
                raise
            raise LocdbError(
                f"the cluster at {self.address} failed ({error}). Run the command again."
            ) from error


def predict_packed(options: dict[str, Any], fingerprint: str, records: bytes, taxon: int | None) -> bytes:
    """Runs on a worker."""
    if (predictor := _predictors.get(fingerprint)) is None:
        predictor = predicting.predictor_from(options)
        if predictor.fingerprint != fingerprint:
            raise LocdbError(
                f"a worker has another version of locdb, model or reference than this machine. "
                f"Its reference is {predicting.REFERENCE}."
            )
        _predictors.clear()
        _predictors[fingerprint] = predictor
    pairs = predictor.predict(msgspec.msgpack.decode(records, type=list[ProteinRecord]), taxon)
    return msgspec.msgpack.encode([prediction for _, prediction in pairs])
