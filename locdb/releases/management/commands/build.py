from argparse import SUPPRESS, ArgumentParser
from pathlib import Path
from typing import Any

from django.template.defaultfilters import pluralize

from loaders.errors import LocdbError
from locdb import predicting, shards
from locdb.catalogue.command import DatabaseCommand
from locdb.catalogue.models import Release
from locdb.releases import publishing


class Command(DatabaseCommand):
    help = (
        "Predict proteomes, load and index them, and publish a release. "
        "A proteome replaces the one with its id, and the others carry over."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        files: dict[str, Any] = {"action": "append", "default": [], "type": Path, "metavar": "FILE"}
        add(
            "proteomes",
            nargs="*",
            metavar="PROTEOME",
            help="a file of proteins, or an id such as UP000005640",
        )
        add("--gaf", **files, help="GO annotations for the curated channel; repeatable")
        add("--locations", **files, help="UniProt entries, or a table of accession and location; repeatable")
        add("--release", metavar="NAME", help="default: today's date")
        add("--proteome-id", metavar="ID", help="default: the UP… in the file's name, else its taxon")
        add("--remove", action="append", default=[], metavar="ID", help="leave this proteome out; repeatable")
        add("--no-publish", action="store_true", help="leave that to `locdb releases publish`")
        add("--demo", action="store_true", help=SUPPRESS)  # the pages then say that this is a sample
        shards.add_options(parser)
        predicting.add_options(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        from locdb.releases.updating import update

        if not options["proteomes"] and (options["gaf"] or options["locations"] or not options["remove"]):
            raise LocdbError("name at least one proteome: a file, or an id such as UP000005640")
        if options["proteome_id"] and len(options["proteomes"]) != 1:
            raise LocdbError("--proteome-id names one proteome, so give one file with it")
        for option, kind in (("release", "release"), ("proteome_id", "proteome")):
            if options[option] is not None:
                publishing.check_name(options[option], kind)
        with publishing.one_writer():
            before, release = Release.objects.published(), update(options)
        proteomes = f"{release.proteome_count:,} proteome{pluralize(release.proteome_count)}"
        size = f"{release.protein_count:,} proteins in {proteomes}"
        if release == before:
            self.stdout.write(f"Nothing changed: {release} stays published, with {size}.")
        elif options["no_publish"]:
            self.stdout.write(
                f"Built {release}, with {size}. `locdb releases publish {release}` publishes it."
            )
        else:
            self.stdout.write(f"Published {release}, with {size}.")
