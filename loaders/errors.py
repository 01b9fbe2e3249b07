"""The errors that a user can mend. Commands print them without a traceback."""

from pathlib import Path


class LocdbError(Exception):
    """A failure whose message tells the user the cause."""


class InputError(LocdbError):
    """Bad input, naming the file, the record and the cause."""

    def __init__(self, source: str | Path, cause: str, record: str | None = None) -> None:
        super().__init__(source, cause, record)
        self.source, self.cause, self.record = str(source), cause, record

    def __str__(self) -> str:
        return ": ".join(part for part in (self.source, self.record, self.cause) if part)
