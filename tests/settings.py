"""The product's settings, on a new LOCDB_HOME that the tests and the commands they start share."""

import atexit
import os
import shutil
import tempfile

# The tests never touch the servers or the data of whoever runs them.
for name in list(os.environ):
    if name.startswith("LOCDB_") or name in ("DATABASE_URL", "ELASTICSEARCH_URL"):
        del os.environ[name]
os.environ["LOCDB_HOME"] = tempfile.mkdtemp(prefix="locdb-tests-")
for name in ("LOCDB_UNIPROT_FILES_URL", "LOCDB_UNIPROT_REST_URL", "LOCDB_ONTOLOGY_URL"):
    os.environ[name] = "none://"  # a test that wants downloads points these at tests/uniprot_server.py
atexit.register(shutil.rmtree, os.environ["LOCDB_HOME"], ignore_errors=True)

from locdb.settings import *  # noqa: E402
