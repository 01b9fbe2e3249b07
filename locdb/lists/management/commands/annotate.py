from argparse import ArgumentParser
from collections.abc import Iterable
from typing import Any

from locdb.catalogue.models import Release
from locdb.lists.command import ReleaseCommand


class Command(ReleaseCommand):
    help = "Add locations to a list of identifiers, or to a table of them. Writes one row for each, in order."
    formats = ("tsv", "csv", "xlsx", "json")

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--column", metavar="NAME", help="of the identifiers; default: the likeliest")
        parser.add_argument("--fields", default="", metavar="A,B", help="the columns to add, as in the API")

    def table(self, release: Release, format: str, options: dict[str, Any]) -> Iterable[bytes]:
        from django.utils.datastructures import MultiValueDict

        from loaders.id_lists import read_id_list
        from locdb.api.rows import requested_fields
        from locdb.lists.annotation import DEFAULT_FIELDS, write_answers
        from locdb.lists.lookup import described, look_up, tally
        from locdb.lists.scope import ORGANISM, filters

        asked: Any = MultiValueDict({"fields": [options["fields"]]})
        fields = requested_fields(asked) or DEFAULT_FIELDS
        given = read_id_list(options["file"], column=options["column"])
        answers = look_up(release, given.ids, filters(options, ORGANISM))
        header = given.table.header
        column = f" in the column {header[given.column]!r}" if len(header) > 1 else ""
        self.tell(f"Identifiers{column}: {described(tally(answers))}.")
        return write_answers(format, release, given.table, answers, fields)
