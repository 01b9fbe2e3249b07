from argparse import ArgumentParser
from typing import Any

from locdb.catalogue.command import DatabaseCommand
from locdb.servers import site


class Command(DatabaseCommand):
    help = "Serve the site and the API on loopback, and run users' jobs."

    def add_arguments(self, parser: ArgumentParser) -> None:
        site.add_options(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        site.serve(site.listen(options), options)
