"""The base of the commands that compare a user's file with a release and write a table."""

from argparse import ArgumentParser
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Any

from loaders.errors import InputError, LocdbError
from locdb.catalogue.command import DatabaseCommand
from locdb.catalogue.models import Release


class ReleaseCommand(DatabaseCommand):
    reads = "text, CSV, TSV or xlsx"
    formats: Collection[str] = ("tsv", "csv", "json")

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("file", help=f"{self.reads}; - for standard input")
        add("-o", "--output", type=Path, metavar="FILE", help="default: standard output")
        add("--format", type=str.lower, choices=self.formats, help="default: FILE's ending, else tsv")
        add("--taxon", metavar="ID", help="only proteins of this NCBI taxon or its descendants")
        add("--proteome", metavar="ID", help="only proteins of this proteome")
        add("--release", metavar="NAME", help="default: the published one")

    def table(self, release: Release, format: str, options: dict[str, Any]) -> Iterable[bytes]:
        raise NotImplementedError

    def handle(self, *args: Any, **options: Any) -> None:
        from locdb.management.commands.predict import write

        inputs = [Path(name) for name in (options["file"], options.get("background")) if name]
        for output in filter(None, (options["output"], options.get("plot"))):
            if output.exists() and any(each.exists() and output.samefile(each) for each in inputs):
                raise InputError(output, "is an input; give the output another name")
        ending = ending_of(options["output"])
        format = options["format"] or (ending if ending in self.formats else "tsv")
        write(self.table(_release(options["release"]), format, options), options["output"])

    def tell(self, text: str) -> None:
        self.stderr.write(text, str)


def ending_of(path: Path | None) -> str:
    return path.name.lower().removesuffix(".gz").rpartition(".")[2] if path else ""


def _release(name: str | None) -> Release:
    if name:
        from locdb.releases.publishing import release_named

        return release_named(name)
    if release := Release.objects.published():
        return release
    raise LocdbError("no release is published here. Run `locdb build`, or check LOCDB_HOME and DATABASE_URL.")
