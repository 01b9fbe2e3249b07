import sys
from argparse import ArgumentParser
from typing import Any

from loaders.errors import LocdbError
from locdb.catalogue.command import DatabaseCommand
from locdb.catalogue.models import Release
from locdb.exports import export
from locdb.releases import changes, publishing


class Command(DatabaseCommand):
    help = "List, publish, roll back, compare and drop releases."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_subparsers(dest="action", metavar="ACTION").add_parser
        add("list", help="all releases, the newest first (the default)")
        add("publish", help="serve this release").add_argument("name")
        add("rollback", help="serve the release that the published one replaced")
        diff = add("diff", help="the proteins whose predicted location changed, as TSV")
        diff.add_argument("old", nargs="?", help="default: the release that the published one replaced")
        diff.add_argument("new", nargs="?", help="default: the published release")
        drop = add("drop", help="delete these releases, and then every build that no release lists")
        drop.add_argument("names", nargs="*", metavar="name")

    def handle(self, *args: Any, action: str | None, **options: Any) -> None:
        if action == "diff":
            self.diff(options["old"], options["new"])
        elif action in ("list", None):
            self.list()
        else:
            with publishing.one_writer():
                self.stdout.write(self.change(action, options))

    def change(self, action: str | None, options: dict[str, Any]) -> str:
        if action == "drop":
            releases = [publishing.release_named(name) for name in dict.fromkeys(options["names"])]
            builds = publishing.drop(releases)
            return f"Releases dropped: {len(releases)}. Builds deleted: {builds}."
        if action == "rollback":
            return f"Published {publishing.roll_back()}."
        release = publishing.release_named(options["name"])
        publishing.make_whole(release)
        publishing.publish(release)
        return f"Published {release}."

    def list(self) -> None:
        published, releases = Release.objects.published(), Release.objects.order_by("-pk")
        width = max(len("release"), *(len(release.name) for release in releases), 0)
        self.stdout.write(f"{'release':<{width}}  created (UTC)     proteomes     proteins")
        for release in releases:
            self.stdout.write(
                f"{release.name:<{width}}  {release.created:%Y-%m-%d %H:%M}  {release.proteome_count:>9}  "
                f"{release.protein_count:>11}{'  published' if release == published else ''}"
            )

    def diff(self, old_name: str | None, new_name: str | None) -> None:
        new = publishing.release_named(new_name) if new_name else Release.objects.published()
        old = publishing.release_named(old_name) if old_name else new and new.previous
        if not (old and new):
            raise LocdbError("name the two releases to compare; `locdb releases list` shows them")
        sys.stdout.buffer.writelines(export("tsv", changes.changes(old, new), changes.COLUMNS))
