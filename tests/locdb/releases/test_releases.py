import pytest

from loaders.errors import LocdbError
from locdb.catalogue.models import Build, Protein, Release
from locdb.releases.downloads import has_files
from tests import sample


@pytest.fixture
def second(locdb):
    """Yeast anew: one protein moved, one merged into another, one removed and one added."""
    nop1, rpl3, act1, hsp60, _, _ = sample.TABLES[sample.YEAST]
    rows = [nop1, (*rpl3[:4], "nucleus:5"), ("P00001", "", "NEW1")]
    entries = [sample.entry(sample.YEAST, *row) for row in (*rows, hsp60)]
    entries.append(sample.entry(sample.YEAST, *act1, secondary_accessions=("P07267",)))
    return sample.publish_entries({sample.YEAST: entries}, "second")


def test_rollback_walks_back_and_publish_goes_anywhere(locdb, second):
    locdb("build", "--remove", sample.HUMAN, "--release", "third")
    assert [locdb("releases", "rollback") for _ in range(2)] == ["Published second.\n", "Published sample.\n"]
    with pytest.raises(LocdbError, match="no earlier release"):
        locdb("releases", "rollback")
    locdb("releases", "publish", "third")
    assert [line.split()[0] for line in locdb("releases", "list").splitlines() if "published" in line] == [
        "third"
    ]
    assert locdb("releases", "rollback") == "Published sample.\n"


def test_a_release_can_wait_unpublished(locdb, release):
    locdb("build", "--remove", sample.HUMAN, "--release", "next", "--no-publish")
    assert Release.objects.published() == release
    assert Release.objects.get(name="next").published_at is None


def test_diff(locdb, second, capsys):
    locdb("releases", "diff")
    assert [line.split("\t")[1:] for line in capsys.readouterr().out.splitlines()[1:]] == [
        ["P00001", "NEW1", "added", "", "cytoplasm", ""],
        ["P07267", "PEP4", "merged", "lysosome-vacuole|vacuole", "", "P60010"],
        ["P14126", "RPL3", "moved", "cytoplasm", "nucleus", ""],
        ["P15202", "CTA1", "removed", "peroxisome|mitochondrion", "", ""],
    ]


def test_drop_deletes_only_builds_that_no_release_lists(locdb, second):
    with pytest.raises(LocdbError, match="second is published"):
        locdb("releases", "drop", "sample", "second")
    locdb("releases", "publish", "sample")
    gone = second.builds.get(proteome=sample.YEAST)
    assert "Builds deleted: 1" in locdb("releases", "drop", "second")
    assert (Build.objects.count(), Protein.objects.count()) == (3, 32)
    assert not gone.folder.exists() and not second.folder.exists()
    assert all(map(has_files, [Release.objects.get(), *Build.objects.all()]))
    with pytest.raises(LocdbError, match="no earlier release"):
        locdb("releases", "rollback")


def test_lost_downloads_come_back_the_same(locdb, release):
    assert not has_files(release)  # this test's home is empty
    locdb("releases", "publish", "sample")
    assert has_files(Release.objects.get())
    assert Release.objects.get().files == release.files
