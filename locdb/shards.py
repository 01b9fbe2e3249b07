"""The one shard runner of `build` and `predict`: on this machine or on a Dask cluster, with equal results."""

from argparse import ArgumentParser
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from contextlib import closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import msgspec

from loaders.errors import LocdbError
from loaders.records import ProteinRecord
from locdb.environment import env
from predictors.parallel import batched
from predictors.prediction import Prediction

if TYPE_CHECKING:
    from predictors.pipeline import Predictor

FORMAT_VERSION = b"1"
SHARD_SIZE = max(1, env.int("LOCDB_SHARD_SIZE", 1600))


class Shard(NamedTuple):
    """Records that are predicted together. With a `path`, the predictions are kept there as Parquet."""

    records: list[ProteinRecord]
    taxon: int | None = None
    path: Path | None = None


Result = Callable[[], list[Prediction]]  # waits for a shard's predictions


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--scheduler", metavar="ADDRESS", help="predict on this Dask cluster: tcp://HOST:PORT"
    )


def predict(
    records: Iterable[ProteinRecord], predictor: "Predictor", options: Mapping[str, Any]
) -> Iterator[tuple[ProteinRecord, Prediction]]:
    """As `Predictor.predict`, but on the cluster if the options name one."""
    if not options.get("scheduler"):
        return predictor.predict(records, options["taxon"])
    shards = (Shard(batch, options["taxon"]) for batch in batched(records, SHARD_SIZE))
    results = run_shards(shards, predictor, options)
    return (pair for shard, predictions in results for pair in zip(shard.records, predictions, strict=True))


def run_shards(
    shards: Iterable[Shard],
    predictor: "Predictor",
    options: Mapping[str, Any],
    advance: Callable[[int], None] = lambda proteins: None,
) -> Generator[tuple[Shard, list[Prediction]], None, None]:
    """Each shard with its predictions, in order. One with a sound file is not predicted again."""
    if options.get("scheduler"):
        from locdb.dask_runner import DaskRunner

        runner: DaskRunner | _LocalRunner = DaskRunner(predictor, options, advance)
    else:
        runner = _LocalRunner(predictor, advance)
    under_way: deque[tuple[Shard, Result | list[Prediction]]] = deque()

    def oldest() -> tuple[Shard, list[Prediction]]:
        shard, result = under_way.popleft()
        if isinstance(result, list):
            advance(len(result))
            return shard, result
        predictions = result()
        if shard.path:
            _save(shard.path, shard.records, predictions)
        return shard, predictions

    with closing(runner):
        for shard in shards:
            stored = None
            with suppress(LocdbError):
                stored = read_shard(shard.path) if shard.path else None
            under_way.append((shard, stored or runner.submit(shard)))
            while len(under_way) >= runner.capacity():
                yield oldest()
        while under_way:
            yield oldest()


class _LocalRunner:
    """One shard at a time, since the predictor uses every core."""

    def __init__(self, predictor: "Predictor", advance: Callable[[int], None]) -> None:
        self.predictor, self.advance = predictor, advance

    def submit(self, shard: Shard) -> Result:
        def result() -> list[Prediction]:
            predictions = []
            for _, prediction in self.predictor.predict(shard.records, shard.taxon):
                predictions.append(prediction)
                self.advance(1)
            return predictions

        return result

    def capacity(self) -> int:
        return 1

    def close(self) -> None:
        """It holds nothing."""


def read_shard(path: Path) -> list[Prediction]:
    if not path.exists():
        raise LocdbError(f"the shard {path} is missing. Run the command again.")
    import pyarrow
    from pyarrow import parquet

    try:
        table = parquet.ParquetFile(path, page_checksum_verification=True).read(["prediction"])
        if (table.schema.metadata or {}).get(b"format_version") != FORMAT_VERSION:
            raise ValueError("it has another format version")
        return list(map(msgspec.json.Decoder(Prediction).decode, table["prediction"].to_pylist()))
    except (OSError, KeyError, ValueError, msgspec.DecodeError, pyarrow.ArrowException) as error:
        raise LocdbError(f"the shard {path} cannot be read ({error}). Run the command again.") from error


def _save(path: Path, records: list[ProteinRecord], predictions: list[Prediction]) -> None:
    import pyarrow
    from pyarrow import parquet

    columns = {
        "accession": [record.accession for record in records],
        "prediction": [msgspec.json.encode(prediction).decode() for prediction in predictions],
    }
    table = pyarrow.table(columns, metadata={b"format_version": FORMAT_VERSION})
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(".draft")
    with draft.open("wb") as file:
        parquet.write_table(table, file, compression="zstd", write_page_checksum=True)
    draft.replace(path)
