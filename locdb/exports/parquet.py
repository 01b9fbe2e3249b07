"""Parquet, streamed a row group at a time."""

import io
from collections.abc import Iterable, Iterator, Sequence

import pyarrow as pa
from pyarrow.parquet import ParquetWriter

from locdb.exports.rows import BATCH_SIZE, COLUMNS, Row
from predictors.parallel import batched

_TYPES = {
    str: pa.string(),
    int: pa.int64(),
    float: pa.float64(),
    bool: pa.bool_(),
    list: pa.list_(pa.string()),
}
_BATCHES_PER_GROUP = 40


def write_parquet(rows: Iterable[Row], columns: Sequence[str]) -> Iterator[bytes]:
    schema = pa.schema([(name, _TYPES[COLUMNS.get(name, str)]) for name in columns])
    written = io.BytesIO()
    group: list[pa.RecordBatch] = []
    with ParquetWriter(written, schema, compression="zstd") as writer:  # it counts its own offsets
        for batch in batched(rows, BATCH_SIZE):
            group.append(pa.RecordBatch.from_pylist(batch, schema))
            if len(group) == _BATCHES_PER_GROUP:
                writer.write_table(pa.Table.from_batches(group, schema))
                yield written.getvalue()
                written.seek(0)
                written.truncate()
                group.clear()
        if group:
            writer.write_table(pa.Table.from_batches(group, schema))
    yield written.getvalue()
