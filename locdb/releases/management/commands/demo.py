import os
import subprocess
import sys
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand

from locdb import demo_data
from locdb.servers import site
from predictors.methods import METHODS


class Command(BaseCommand):
    help = (
        "Build the bundled sample of human proteins and serve it. "
        "The demo is an installation of its own, in LOCDB_HOME/demo, so it never touches your data."
    )
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        site.add_options(parser)
        parser.add_argument("--method", type=str.lower, choices=METHODS, help="as for `locdb build`")
        parser.add_argument("--no-serve", action="store_true", help="stop once the sample is published")

    def handle(self, *args: Any, **options: Any) -> None:
        if not options["no_serve"]:
            site.listen(options).close()  # a port that is taken should show now
        home = settings.LOCDB_HOME / "demo"
        if os.environ.pop("DATABASE_URL", None):
            self.stderr.write("The demo leaves DATABASE_URL alone, and uses a private database.", str)
        os.environ["LOCDB_HOME"] = str(home)
        self.stderr.write(f"Building the demo in {home}", str)
        run("reference", "--swissprot", demo_data.SWISSPROT, "--ontology", demo_data.ONTOLOGY)
        run("build", demo_data.PROTEINS, "--gaf", demo_data.GAF, "--demo", *given(options, "method"))
        if not options["no_serve"]:
            run(
                "serve", *given(options, "host", "port", "processes"), *["--no-worker"] * options["no_worker"]
            )


def given(options: dict[str, Any], *names: str) -> list[str]:
    return [f"--{name}={options[name]}" for name in names if options[name] is not None]


def run(*arguments: object) -> None:
    with subprocess.Popen([sys.executable, "-P", "-m", "locdb", *map(str, arguments)]) as process:
        try:
            if status := process.wait():
                sys.exit(status)
        finally:
            process.terminate()
