from typing import Any

from django.core.management.base import CommandParser

from locdb.catalogue.command import DatabaseCommand
from locdb.catalogue.models import Build, Release
from locdb.releases.publishing import one_writer
from locdb.search import indexing


class Command(DatabaseCommand):
    help = "Fill the search index from PostgreSQL. The site goes on answering meanwhile."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--fresh", action="store_true", help="delete the index first, instead of adding what it lacks"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        version = indexing.status(None)
        with one_writer():
            if options["fresh"]:
                indexing.delete_index()
            published = Release.objects.published()
            first = set(published.build_ids()) if published else set()
            builds = sorted(Build.objects.exclude(releases=None), key=lambda build: build.pk not in first)
            for build in builds:
                indexing.index_build(build)
        self.stdout.write(f"{version} holds all {sum(build.protein_count for build in builds):,} proteins")
