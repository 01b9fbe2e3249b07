"""Results on disk, one file for each stage and all that the stage depends on."""

import hashlib
import json
import sqlite3
import zlib
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path

from loaders.errors import LocdbError

FORMAT_VERSION = 1


def fingerprint(*parts: object) -> str:
    """A short name for a set of inputs, the same on every machine."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()[:16]


class StageCache:
    """Maps texts, such as sequences, to a stage's result. With no folder it keeps nothing."""

    def __init__(self, folder: Path | None, stage: str, *depends_on: object) -> None:
        name = f"{stage}-{fingerprint(FORMAT_VERSION, *depends_on)}.sqlite"
        self.path = None if folder is None else Path(folder, name)

    def get(self, keys: Sequence[str]) -> dict[str, bytes]:
        """The stored results. A damaged one counts as missing, and is computed again."""

        def read(database: sqlite3.Connection) -> None:
            for key in keys:
                for value, crc in database.execute(
                    "SELECT value, crc FROM results WHERE key = ?", [_hash(key)]
                ):
                    if zlib.crc32(value) == crc:
                        found[key] = value

        found: dict[str, bytes] = {}
        self._transact(read)
        return found

    def put(self, results: dict[str, bytes]) -> None:
        rows = ((_hash(key), value, zlib.crc32(value)) for key, value in results.items())
        self._transact(lambda database: database.executemany("REPLACE INTO results VALUES (?, ?, ?)", rows))

    def through(self, keys: Sequence[str], compute: Callable[[list[str]], Sequence[bytes]]) -> list[bytes]:
        """The result for each key; `compute` gets the missing keys, each once."""
        results = self.get(keys)
        if missing := [key for key in dict.fromkeys(keys) if key not in results]:
            computed = dict(zip(missing, compute(missing), strict=True))
            self.put(computed)
            results |= computed
        return [results[key] for key in keys]

    def _transact(self, work: Callable[[sqlite3.Connection], object]) -> None:
        if self.path is None:
            return
        self.path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with closing(sqlite3.connect(self.path, timeout=600)) as database, database:
                database.execute(
                    "CREATE TABLE IF NOT EXISTS results (key BLOB PRIMARY KEY, value BLOB, crc INT)"
                )
                database.execute("BEGIN")
                work(database)
        except sqlite3.OperationalError as error:
            raise LocdbError(f"The cache {self.path} cannot be used: {error}.") from error
        except sqlite3.DatabaseError:
            # The file is damaged, and all that it held can be computed again.
            self.path.unlink(missing_ok=True)


def _hash(key: str) -> bytes:
    return hashlib.blake2b(key.encode(), digest_size=16).digest()
