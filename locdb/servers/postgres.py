"""Where PostgreSQL's programs are: the system's, else conda-forge's, installed on first use."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from locdb.servers.programs import conda_environment

OLDEST, INSTALLED = 14, 17
SYSTEM_FOLDERS = ("usr/lib/postgresql/*/bin", "usr/pgsql-*/bin", "opt/homebrew/opt/postgresql*/bin")


def programs(major: int | None = None, needed: str = "initdb") -> Path:
    """The folder of PostgreSQL's programs. Existing data needs the major version that made it."""
    folders = [
        folder for pattern in SYSTEM_FOLDERS for folder in sorted(Path("/").glob(pattern), reverse=True)
    ]
    if on_path := shutil.which(needed):
        folders.append(Path(on_path).resolve().parent)
    for folder in folders:
        if (folder / needed).exists() and _reachable(folder):
            found = _major_version(folder / needed)
            if found == major or (major is None and found >= OLDEST):
                return folder
    major = major or INSTALLED
    return conda_environment(f"postgresql-{major}", [f"postgresql {major}.*"]) / "bin"


def _major_version(program: Path) -> int:
    version = subprocess.run([program, "--version"], capture_output=True, text=True).stdout
    return int(match[0]) if (match := re.search(r"\d+", version)) else 0


def _reachable(folder: Path) -> bool:
    """Under root the server runs as another user, who cannot enter a conda environment in /root."""
    return os.geteuid() != 0 or all(each.stat().st_mode & 0o001 for each in (folder, *folder.parents))
