import sys
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand

from loaders.errors import InputError
from locdb import predicting, shards
from locdb.exports import FORMATS, Row, export, flat_row


class Command(BaseCommand):
    help = "Predict where proteins are, with no database. Writes one row for each record, in order."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "fasta", help="FASTA, a bare sequence, or UniProt's formats; - for standard input"
        )
        parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="default: standard output")
        parser.add_argument(
            "--format", type=str.lower, choices=FORMATS, help="default: FILE's ending, else tsv"
        )
        shards.add_options(parser)
        predicting.add_options(parser)

    def handle(self, *args: Any, fasta: str, output: Path | None, **options: Any) -> None:
        from msgspec.structs import replace

        from loaders.proteins import read_proteins

        if output and output.exists() and Path(fasta).exists() and output.samefile(fasta):
            raise InputError(output, "is the input; give the output another name")
        records = read_proteins(fasta)
        # An unreadable file should fail before a model is loaded or a header is written.
        records = chain(list(islice(records, 1)), records)
        taxon = options["taxon"]
        pairs = shards.predict(records, predicting.predictor_from(options), options)
        rows = (flat_row(replace(r, taxon=taxon) if taxon else r, prediction) for r, prediction in pairs)
        write(export(options["format"] or format_of(output), self.reported(rows)), output)

    def reported(self, rows: Iterable[Row]) -> Iterator[Row]:
        statuses: Counter[str] = Counter()
        for row in rows:
            statuses[row["status"]] += 1
            if statuses.total() % 200 == 0 and sys.stderr.isatty():
                print(f"{statuses.total():,} proteins", end="\r", file=sys.stderr)
            yield row
        if failed := [f"{count:,} {status}" for status, count in statuses.items() if status != "ok"]:
            print(f"{statuses['ok']:,} predicted; not predicted: {', '.join(failed)}.", file=sys.stderr)


def format_of(output: Path | None) -> str:
    name = output.name.lower().removesuffix(".gz") if output else ""
    matches = [key for key, each in FORMATS.items() if name.endswith(each.suffix)]
    return max(matches, key=lambda key: len(FORMATS[key].suffix), default="tsv")


def write(pieces: Iterable[bytes], output: Path | None) -> None:
    """A file is replaced only once the new one is whole. One whose name ends in .gz is compressed."""
    from xopen import xopen

    if output is None or str(output) == "-":
        sys.stdout.buffer.writelines(pieces)
    elif output.exists() and not output.is_file():
        with output.open("wb") as stream:
            stream.writelines(pieces)
    else:
        output = output.resolve()
        draft = output.with_name(f".partial-{output.name}")
        try:
            with xopen(draft, "wb") as file:
                file.writelines(pieces)
            draft.replace(output)
        finally:
            draft.unlink(missing_ok=True)
