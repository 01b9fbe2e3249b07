import random

import pytest

from locdb import predicting
from locdb.jobs import methods
from locdb.jobs.models import Job
from predictors.sequences import RESIDUES
from tests.processes import Installation


@pytest.fixture
def new_fasta(request):
    """Makes FASTA of short sequences that no other test has predicted."""
    generator = random.Random(request.node.name)

    def make(count):
        return "".join(f">s{n}\nM{''.join(generator.choices(RESIDUES, k=40))}\n" for n in range(1, count + 1))

    return make


@pytest.fixture
def submit(client, release, small_reference, monkeypatch, tmp_path):
    """Posts a job in this process, which has a reference and an empty cache. No worker runs."""
    Job.objects.all().delete()  # those that tests of the served site left
    (link := tmp_path / "reference").symlink_to(small_reference.path)
    opened = predicting.open_reference
    monkeypatch.setattr(predicting, "REFERENCE", link)
    monkeypatch.setattr(predicting, "open_reference", lambda: opened(link))
    monkeypatch.setattr(predicting, "CACHE", tmp_path / "cache")
    monkeypatch.setattr(methods, "_loaded", {})

    def post(sequences, address="127.0.0.1", **fields):
        body = {"sequences": sequences, "taxon": 9606, "method": "locsvmpsi", **fields}
        return client.post("/api/v1/jobs", body, "application/json", REMOTE_ADDR=address)

    return post


@pytest.fixture(scope="session")
def host(tmp_path_factory, small_reference):
    """An installation with a reference and no release."""
    home = tmp_path_factory.mktemp("jobs")
    (home / "reference").symlink_to(small_reference.path)
    return Installation(home)
