from argparse import ArgumentParser
from collections.abc import Iterable
from typing import Any

from loaders.errors import LocdbError
from locdb.catalogue.models import Release
from locdb.lists.command import ReleaseCommand


class Command(ReleaseCommand):
    help = "Find the database's proteins that are similar to some sequences, with their locations."
    reads = "FASTA or a bare sequence"

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--size", type=int, metavar="N", help="hits for each sequence (default: 50)")
        parser.add_argument("--max-evalue", type=float, metavar="E", help="default: 0.001")

    def table(self, release: Release, format: str, options: dict[str, Any]) -> Iterable[bytes]:
        import msgspec

        from loaders.proteins import read_proteins
        from locdb.jobs.similarity import Cutoffs, find_similar, write_hits
        from locdb.lists.scope import ORGANISM, filters

        try:
            cutoffs = msgspec.convert(
                {name: value for name, value in options.items() if value is not None}, Cutoffs
            )
        except msgspec.ValidationError as error:
            raise LocdbError(str(error).replace("`$.", "`--").replace("_", "-")) from error
        found = find_similar(release, read_proteins(options["file"]), filters(options, ORGANISM), cutoffs)
        for record, _, hits in found:
            if not hits:
                self.tell(
                    f"{record.accession}: {'no similar protein' if record.status == 'ok' else record.status}"
                )
        return [write_hits(format, release, found)]
