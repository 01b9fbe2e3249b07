"""Progress on standard error: a bar on a terminal, and a line now and then in a log."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress, TimeElapsedColumn

SECONDS_BETWEEN_LINES = 30

logger = logging.getLogger(__name__)


@contextmanager
def progress_bar(title: str, total: int | None) -> Iterator[Callable[[int], None]]:
    """Gives a function to call with each amount that gets done."""
    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn(), TimeElapsedColumn())
    with Progress(
        *columns, console=console, disable=not console.is_terminal, speed_estimate_period=300
    ) as bar:
        task, last_line = bar.add_task(title, total=total), -float("inf")

        def advance(amount: int) -> None:
            nonlocal last_line
            bar.advance(task, amount)
            if bar.disable and time.monotonic() > last_line + SECONDS_BETWEEN_LINES:
                last_line = time.monotonic()
                logger.info(
                    "%s: %s%s", title, f"{bar.tasks[0].completed:,.0f}", f" of {total:,}" if total else ""
                )

        advance(0)
        yield advance
