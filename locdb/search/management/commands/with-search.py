import argparse
import os
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, call_command
from django.core.management.base import CommandParser

from loaders.errors import LocdbError
from locdb.releases.management.commands.demo import run


class Command(BaseCommand):
    help = (
        "Run another command with a local Elasticsearch, installed on first use. Example: with-search serve"
    )
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--heap", default="512m", help="the server's Java heap (default: %(default)s)")
        parser.add_argument("command", nargs=argparse.REMAINDER, help="a locdb command and its arguments")

    def handle(self, *args: Any, **options: Any) -> None:
        from locdb.search.server import running

        if not options["command"]:
            raise LocdbError("name the command to run, as in `locdb with-search serve`")
        with running(options["heap"]) as url:
            os.environ["ELASTICSEARCH_URL"] = settings.ELASTICSEARCH_URL = url
            if options["command"][0] != "demo":  # which is an installation of its own
                call_command("reindex", stdout=self.stderr)
            run(*options["command"])
