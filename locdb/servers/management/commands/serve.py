from argparse import ArgumentParser
from typing import Any

from locdb.catalogue.command import DatabaseCommand
from locdb.catalogue.models import Release
from locdb.servers import site


class Command(DatabaseCommand):
    help = "Serve the site and the API on loopback, and run users' jobs."

    def add_arguments(self, parser: ArgumentParser) -> None:
        site.add_options(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        if Release.objects.published() is None:
            self.stderr.write(
                "No release is published yet. `locdb build` makes one while the site runs.", str
            )
        site.serve(site.listen(options), options)
