"""How the site and the workers hear of each other, through PostgreSQL.

Advisory locks end with their connection, so a killed worker frees its job at once, with no lease to wait for.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.db import Error, connection

from locdb.search.holdings import select

_CHANNEL = "locdb_jobs"
_LOCKS = 0x6C6F6364  # the first half of each key; the second is a job's id, or one of these
_WORKERS, _ADMISSION = 0, -1


def announce_job() -> None:
    select("SELECT pg_notify(%s, '')", [_CHANNEL])


def report_for_work() -> None:
    with connection.cursor() as cursor:
        cursor.execute(f"LISTEN {_CHANNEL}; SELECT pg_advisory_lock_shared({_LOCKS}, {_WORKERS})")


def wait_for_job(seconds: float) -> None:
    with connection.wrap_database_errors:
        list(connection.connection.notifies(timeout=seconds, stop_after=1))


def has_worker() -> bool:
    return bool(
        select(
            f"SELECT 1 FROM pg_locks WHERE (classid, objid) = ({_LOCKS}, {_WORKERS}) "
            "AND database = (SELECT oid FROM pg_database WHERE datname = current_database()) LIMIT 1"
        )
    )


def lock_admission() -> None:
    """Until the transaction ends, so that two jobs cannot both take the last room."""
    select(f"SELECT pg_advisory_xact_lock({_LOCKS}, {_ADMISSION})")


@contextmanager
def claim(job: int) -> Iterator[bool]:
    """Whether the job is ours until the block ends."""
    [(is_ours,)] = select(f"SELECT pg_try_advisory_lock({_LOCKS}, %s)", [job])
    try:
        yield is_ours
    finally:
        if is_ours:
            with suppress(Error):  # a lost connection has freed it already
                select(f"SELECT pg_advisory_unlock({_LOCKS}, %s)", [job])
