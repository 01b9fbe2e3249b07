from argparse import ArgumentParser
from typing import Any

from locdb.catalogue.command import DatabaseCommand


class Command(DatabaseCommand):
    help = "Predict the sequences that users of the site have queued. `locdb serve` starts one itself."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--until-empty", action="store_true", help="end when no job is left")

    def handle(self, *args: Any, **options: Any) -> None:
        from locdb.jobs.worker import work

        work(options["until_empty"])
