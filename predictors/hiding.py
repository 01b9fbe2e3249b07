"""Which of a model's training proteins a regime hides from a query."""

from collections import defaultdict
from typing import Any

from numpy.typing import NDArray

from predictors.observation import Observation
from predictors.sequences import digest


class TrainingNames:
    """Each column names every training protein: by an accession, or by the digest of its sequence."""

    def __init__(self, *columns: NDArray[Any]) -> None:
        self._rows: dict[str | int, list[int]] = defaultdict(list)
        for column in columns:
            for row, name in enumerate(column.tolist()):
                self._rows[name.decode() if isinstance(name, bytes) else name].append(row)

    def hidden_from(self, query: Observation) -> set[int]:
        """The rows with a hidden accession or the query's own sequence, for a regime that hides."""
        names: list[str | int] = [*query.hidden, digest(query.sequence)]
        return {row for name in names for row in self._rows.get(name, ())}
