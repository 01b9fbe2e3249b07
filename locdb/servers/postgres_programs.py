"""Where PostgreSQL's programs are: the system's, else conda-forge's, installed on first use."""

import asyncio
import logging
import os
import re
import shutil
import subprocess
from pathlib import Path

import platformdirs

from loaders.errors import LocdbError

OLDEST, INSTALLED = 14, 17
SYSTEM_FOLDERS = ("usr/lib/postgresql/*/bin", "usr/pgsql-*/bin", "opt/homebrew/opt/postgresql*/bin")

logger = logging.getLogger(__name__)


def programs(major: int | None = None) -> Path:
    """The folder of the server's programs. Existing data needs the major version that made it."""
    folders = [
        folder for pattern in SYSTEM_FOLDERS for folder in sorted(Path("/").glob(pattern), reverse=True)
    ]
    if on_path := shutil.which("postgres"):
        folders.append(Path(on_path).resolve().parent)
    for folder in folders:
        if (folder / "initdb").exists() and _reachable(folder) and _has_extensions(folder):
            found = major_version(folder)
            if found == major or (major is None and found >= OLDEST):
                return folder
    return _install(major or INSTALLED)


def major_version(folder: Path) -> int:
    version = subprocess.run([folder / "postgres", "--version"], capture_output=True, text=True).stdout
    return int(match[0]) if (match := re.search(r"\d+", version)) else 0


def _reachable(folder: Path) -> bool:
    """Under root the server runs as another user, who cannot enter a conda environment in /root."""
    return os.geteuid() != 0 or all(each.stat().st_mode & 0o001 for each in (folder, *folder.parents))


def _has_extensions(folder: Path) -> bool:
    """Some systems package pg_trgm apart from the server."""
    return any(any(folder.parent.glob(f"{lib}/pg_trgm.*")) for lib in ("lib", "lib*/p*sql*"))


def _install(major: int) -> Path:
    from filelock import FileLock

    cache = (
        platformdirs.site_cache_path("locdb") if os.geteuid() == 0 else platformdirs.user_cache_path("locdb")
    )
    prefix = cache / f"postgresql-{major}"
    cache.mkdir(parents=True, exist_ok=True)
    with FileLock(cache / "install.lock"):
        if not (prefix / "installed").exists():
            from rattler import VirtualPackage, install, solve

            async def solve_and_install() -> None:
                wanted = [f"postgresql {major}.*"]
                records = await solve(["conda-forge"], wanted, virtual_packages=VirtualPackage.detect())
                await install(records, target_prefix=prefix, show_progress=False)

            logger.info("Installing PostgreSQL %d from conda-forge in %s", major, prefix)
            try:
                asyncio.run(solve_and_install())
            except Exception as error:  # rattler's errors share no base class
                raise LocdbError(
                    f"PostgreSQL {major} is not installed, and conda-forge did not give it ({error}). "
                    "Install it with the system's package manager, or set DATABASE_URL."
                ) from error
            (prefix / "installed").touch()
    return prefix / "bin"
