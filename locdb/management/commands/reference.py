from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand


class Command(BaseCommand):
    help = (
        "Build the homolog reference from Swiss-Prot and the Gene Ontology. "
        "A file that is not given is downloaded, in its current release."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("--swissprot", type=Path, metavar="FILE", help="UniProt flat file, XML, or TSV with GO ids")
        add("--ontology", type=Path, metavar="FILE", help="go-basic.obo")

    def handle(self, *args: Any, swissprot: Path | None, ontology: Path | None, **options: Any) -> None:
        from locdb.referencing import update_reference

        info = update_reference(swissprot, ontology).info
        self.stdout.write(
            f"The reference holds {info['proteins']:,} proteins with {info['annotations']:,} GO annotations. "
            f"Left out: {info['unresolved_annotations']:,} whose terms are obsolete or not in the ontology."
        )
