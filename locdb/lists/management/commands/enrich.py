from argparse import ArgumentParser
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from loaders.errors import InputError
from locdb.catalogue.models import Release
from locdb.lists.command import ReleaseCommand, ending_of


class Command(ReleaseCommand):
    help = "Test which compartments a list of identifiers is rich or poor in."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        add = parser.add_argument
        add("--column", metavar="NAME", help="of the identifiers; default: the likeliest")
        add("--background", metavar="FILE", help="default: the proteome that holds most of the list")
        add("--evidence", metavar="KIND", help="predicted (the default), curated, experimental or any")
        add("--min-ri", metavar="N", help="count only predictions with this reliability index or more")
        add("--plot", type=Path, metavar="FILE", help="write a figure too: .svg, .png or .pdf")

    def table(self, release: Release, format: str, options: dict[str, Any]) -> Iterable[bytes]:
        from msgspec.json import encode

        from loaders.id_lists import read_id_list
        from locdb.exports import export
        from locdb.lists.enrichment import COLUMNS, enrich
        from locdb.lists.lookup import described
        from locdb.lists.plot import PLOT_FORMATS, plot
        from locdb.lists.scope import CHANNEL, ORGANISM, filters
        from locdb.management.commands.predict import write

        if (figure := options["plot"]) and ending_of(figure) not in PLOT_FORMATS:
            raise InputError(figure, "the name of a plot must end in .svg, .png or .pdf")
        ids = read_id_list(options["file"], column=options["column"]).ids
        background = read_id_list(options["background"]).ids if options["background"] else None
        found = enrich(release, ids, background, filters(options, ORGANISM), filters(options, CHANNEL))
        self.tell(f"{found.list_size:,} proteins against {found.background_size:,} of {found.proteome}.")
        for name, causes in (("list", found.left_out), ("background", found.background_left_out)):
            if causes:
                self.tell(f"Left out of the {name}: {described(causes)}.")
        if figure:
            write([plot(found, ending_of(figure))], figure)
        return [encode(found)] if format == "json" else export(format, found.rows(), COLUMNS)
