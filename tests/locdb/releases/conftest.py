import io
from itertools import islice

import pytest
from django.core.management import call_command

from loaders.proteins import read_proteins
from locdb import demo_data, predicting
from locdb.exports import export, flat_row
from predictors.prediction import Prediction
from tests.processes import Installation


@pytest.fixture(scope="session")
def proteins():
    """Nine short human proteins."""
    return list(islice((each for each in read_proteins(demo_data.PROTEINS) if len(each.sequence) < 150), 9))


@pytest.fixture(scope="session")
def fasta(tmp_path_factory):
    def write(records, name="proteome.fasta"):
        path = tmp_path_factory.mktemp("input") / name
        path.write_bytes(b"".join(export("fasta", [flat_row(record, Prediction()) for record in records])))
        return path

    return write


@pytest.fixture(scope="session")
def cache(tmp_path_factory):
    """Shared, so that the nine proteins are searched once."""
    return tmp_path_factory.mktemp("cache")


@pytest.fixture
def locdb(db, small_reference, cache, monkeypatch, settings, tmp_path):
    """Runs a command in this process, on the sample release, and gives its output."""
    monkeypatch.setattr(predicting, "open_reference", lambda: small_reference)
    monkeypatch.setattr(predicting, "CACHE", cache)
    settings.LOCDB_HOME = tmp_path  # the sample's downloads are written anew there

    def run(*arguments):
        method = ["--method=go-aa"] if arguments[0] == "build" else []
        call_command(arguments[0], *method, *map(str, arguments[1:]), stdout=(output := io.StringIO()))
        return output.getvalue()

    return run


@pytest.fixture(scope="session")
def new_installation(tmp_path_factory, small_reference, cache):
    def make(cache=cache, **variables):
        home = tmp_path_factory.mktemp("home")
        (home / "reference").symlink_to(small_reference.path)
        if cache:
            (home / "cache").symlink_to(cache)
        return Installation(home, LOCDB_SHARD_SIZE="2", **variables)

    return make
