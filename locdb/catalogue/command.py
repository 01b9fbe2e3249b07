"""The base of every command that uses the database."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any
from zlib import crc32

from django.conf import settings
from django.core.management import BaseCommand, call_command
from django.db import Error, connection
from django.db.migrations.executor import MigrationExecutor

from loaders.errors import LocdbError


class DatabaseCommand(BaseCommand):
    """Brings the tables up to date first, so that nobody has to run `migrate`."""

    requires_system_checks: list[str] = []
    suppressed_base_arguments = {
        "--version",
        "--verbosity",
        "--settings",
        "--pythonpath",
        "--no-color",
        "--force-color",
    }

    def execute(self, *args: Any, **options: Any) -> Any:
        settings.LOCDB_HOME.mkdir(parents=True, exist_ok=True)
        migrate()
        return super().execute(*args, **options)


def migrate() -> None:
    with database_lock("migrate"):
        executor = MigrationExecutor(connection)
        loader = executor.loader
        if any(
            key[0] in loader.migrated_apps and key not in loader.graph for key in loader.applied_migrations
        ):
            raise LocdbError("the database was made by a later version of locdb. Upgrade locdb to open it.")
        if executor.migration_plan(loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)


@contextmanager
def database_lock(name: str, if_taken: Callable[[], None] | None = None) -> Iterator[None]:
    """Take turns with other processes, on any machine. `if_taken` is called before waiting."""
    key = crc32(f"locdb {name}".encode())
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_try_advisory_lock(%s)", [key])
        if not cursor.fetchone()[0]:
            if if_taken:
                if_taken()
            cursor.execute("SELECT pg_advisory_lock(%s)", [key])
    try:
        yield
    finally:
        # A lost connection has freed the lock already.
        with suppress(Error), connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [key])
