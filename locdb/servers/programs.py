"""Installing servers that the system lacks, and running them under root."""

import asyncio
import logging
import os
import pwd
from pathlib import Path

import platformdirs
from filelock import FileLock

from loaders.errors import LocdbError

logger = logging.getLogger(__name__)


def unprivileged_user() -> pwd.struct_passwd:
    """Who runs a server that refuses root."""
    try:
        return pwd.getpwnam("postgres")
    except KeyError:
        return pwd.getpwnam("nobody")


def shared_cache() -> Path:
    """Where programs are installed. Under root, that is a folder which the unprivileged user can reach."""
    cache = (
        platformdirs.site_cache_path("locdb") if os.geteuid() == 0 else platformdirs.user_cache_path("locdb")
    )
    cache.mkdir(parents=True, exist_ok=True)
    return cache


def conda_environment(name: str, specs: list[str]) -> Path:
    """The prefix of an environment with these conda-forge packages, installed on first use."""
    prefix = shared_cache() / name
    with FileLock(shared_cache() / f"{name}.lock"):
        if not (prefix / "installed").exists():
            logger.info("Installing %s from conda-forge in %s", ", ".join(specs), prefix)
            try:
                asyncio.run(_install(specs, prefix))
            except Exception as error:  # rattler's errors share no base class
                raise LocdbError(
                    f"{', '.join(specs)} is not installed, and conda-forge did not give it ({error}). "
                    "Install it with the system's package manager."
                ) from error
            (prefix / "installed").touch()
    return prefix


async def _install(specs: list[str], prefix: Path) -> None:
    from rattler import VirtualPackage, install, solve

    records = await solve(["conda-forge"], specs, virtual_packages=VirtualPackage.detect())
    await install(records, target_prefix=prefix, show_progress=False)
