from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from locdb.catalogue.command import DatabaseCommand
from locdb.servers.backups import back_up


class Command(DatabaseCommand):
    help = "Write all releases to one file. The site may stay up."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        back_up(file)
        self.stdout.write(f"Wrote {file} ({file.stat().st_size / 1e6:,.1f} MB).")
