"""Back-up and restore, by PostgreSQL's own programs. All else can be made again from the database."""

import os
import subprocess
import tempfile
from pathlib import Path

from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

from loaders.errors import InputError, LocdbError
from locdb.catalogue.command import database_lock, migrate
from locdb.catalogue.models import Build, Release
from locdb.releases import publishing
from locdb.servers.postgres import programs


def back_up(path: Path) -> None:
    """One snapshot, whatever is being served or built. An older file stays until the new one is whole."""
    if not Build.objects.exists():
        raise LocdbError("this database holds nothing to back up; are LOCDB_HOME and DATABASE_URL right?")
    if path.exists() and not (path.is_file() and (_is_backup(path) or not path.stat().st_size)):
        raise InputError(path, "exists and is not a back-up, so it is not replaced")
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".locdb-backup-") as folder:
        draft = Path(folder, "draft")
        draft.touch(0o600)  # it holds the sequences of users' jobs
        _run(
            "pg_dump",
            "--format=custom",
            "--compress=1",
            f"--file={draft}",
            *(f"--table={t}" for t in _tables()),
        )
        draft.replace(path)


def restore(path: Path) -> Release | None:
    if not _is_backup(path):
        raise InputError(path, "is not a file of `locdb backup`")
    with publishing.one_writer():
        if Build.objects.exists():
            raise LocdbError(
                "this database holds proteomes. Restore into a new LOCDB_HOME or an empty database."
            )
        with database_lock("migrate"):
            # The back-up brings the tables of its own version, and later migrations then apply to those.
            with connection.cursor() as cursor:
                cursor.execute(f"DROP TABLE {', '.join(_tables())} CASCADE")
            _run("pg_restore", "--single-transaction", "--no-owner", "--no-privileges", str(path.absolute()))
        migrate()
        with connection.cursor() as cursor:
            cursor.execute(f"VACUUM ANALYZE {', '.join(_tables())}")
        for release in Release.objects.all():
            publishing.make_whole(release)
    return Release.objects.published()


def _is_backup(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(5) == b"PGDMP"


def _tables() -> list[str]:
    return [
        *connection.introspection.django_table_names(only_existing=True),
        MigrationRecorder.Migration._meta.db_table,
    ]


def _run(program: str, *arguments: str) -> None:
    (_, *address, name), environment = connection.client.settings_to_cmd_args_env(
        connection.settings_dict, []
    )
    major = connection.get_database_version()[0]
    command = [str(programs(major, program) / program), *address, f"--dbname={name}", *arguments]
    done = subprocess.run(command, env=os.environ | (environment or {}), capture_output=True, text=True)
    if done.returncode:
        raise LocdbError(f"{program} failed: {done.stderr.strip()[-1000:]}")
