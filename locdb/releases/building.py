from locdb.catalogue.loading import verify_rows
from locdb.catalogue.models import Build
from locdb.releases.downloads import has_files, write_build_files


def finish_build(build: Build) -> None:
    verify_rows(build)
    if not has_files(build):
        write_build_files(build)
