from collections.abc import Iterable
from difflib import get_close_matches

from loaders.errors import LocdbError


class QueryError(LocdbError):
    """A request that cannot be understood. `position` is the offset of the fault in the text of `q`."""

    def __init__(self, message: str, parameter: str = "q", position: int | None = None) -> None:
        super().__init__(message, parameter, position)
        self.message, self.parameter, self.position = message, parameter, position

    def __str__(self) -> str:
        place = "" if self.position is None else f", at character {self.position + 1}"
        return f"{self.parameter}{place}: {self.message}"


def unknown(kind: str, value: str, known: Iterable[str]) -> str:
    """The message for a value outside a vocabulary."""
    choices = list(known)
    close = get_close_matches(value.lower(), choices, n=1)
    hint = f"Did you mean {close[0]}?" if close else f"Choose from {', '.join(choices)}."
    return f"Unknown {kind} “{value[:60]}”. {hint}"


class Unavailable(Exception):
    """The search server cannot answer now."""
