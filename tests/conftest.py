"""Every test run has a real PostgreSQL of its own, in which the release of tests/sample.py is published."""

import shutil
from itertools import islice

import pytest
from django.conf import settings

from locdb import demo_data
from tests import sample
from tests.processes import Installation

pytest_plugins = ["tests.browser"]


@pytest.fixture(scope="session")
def django_db_setup(django_db_blocker):
    """The database is LOCDB_HOME's own, not a test copy, so that commands and servers see the same rows."""
    from locdb.catalogue.command import migrate

    with django_db_blocker.unblock():
        migrate()
        sample.publish_entries(sample.entries(), "sample")


@pytest.fixture
def release(db):
    """The published sample. Whatever the test changes in the database is rolled back."""
    from locdb.catalogue.models import Release

    return Release.objects.published()


@pytest.fixture
def committed_db(django_db_setup, django_db_blocker):
    """The sample's database with real commits, for threads and workers. The test removes what it adds."""
    with django_db_blocker.unblock():
        yield


@pytest.fixture
def transactional_db():
    pytest.fail("This would empty the shared database. Use committed_db, site or installation.")


@pytest.fixture(scope="session")
def site(django_db_setup):
    """The address of a real `locdb serve` on the sample."""
    with Installation(settings.LOCDB_HOME).serving("--no-worker") as url:
        yield url


@pytest.fixture
def installation(tmp_path):
    """The `locdb` command on an empty LOCDB_HOME."""
    return Installation(tmp_path / "home")


@pytest.fixture(scope="session")
def small_reference(tmp_path_factory):
    """A real reference of 300 entries. Even a small index takes seconds to make, so all share this one."""
    from loaders.ontology import Ontology
    from loaders.proteins import read_proteins
    from predictors.reference import Reference

    folder = tmp_path_factory.mktemp("reference")
    records = islice(read_proteins(demo_data.SWISSPROT), 300)
    sources = {"swissprot": {"file": demo_data.SWISSPROT.name}}
    yield Reference.build(records, Ontology.from_obo(demo_data.ONTOLOGY), folder / "reference", sources)
    shutil.rmtree(folder)  # nearly 1 GB, which pytest would keep
