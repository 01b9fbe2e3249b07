from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from locdb.catalogue.command import DatabaseCommand
from locdb.servers.backups import restore


class Command(DatabaseCommand):
    help = "Fill an empty installation from a back-up. It writes the downloads and the index anew."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        release = restore(file)
        self.stdout.write(f"Restored, with {release or 'no release'} published.")
