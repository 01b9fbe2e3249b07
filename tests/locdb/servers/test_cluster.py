"""The private PostgreSQL."""

import os
import signal
import subprocess

import psycopg

from locdb.servers.cluster import PORT, Cluster
from tests.processes import Installation


def ask(cluster, statement):
    address = {"host": str(cluster.socket_folder()), "port": PORT, "user": "locdb", "dbname": "postgres"}
    with psycopg.connect(**address, autocommit=True) as connection:
        return connection.execute(statement).fetchone()[0]


def test_from_two_commands_at_once_and_after_a_crash_in_an_awkward_home(tmp_path):
    closed = tmp_path / "closed"
    closed.mkdir(mode=0o700)
    locdb = Installation(closed / ('too long for a socket, with "marks" {and} spaces ' * 3).strip())
    cluster = Cluster(locdb.home / "postgres")

    commands = [locdb.start("releases", "list", stdout=subprocess.DEVNULL) for _ in range(2)]
    assert [command.wait() for command in commands] == [0, 0]
    assert not cluster.answers()  # the last to leave stopped it

    cluster.use()
    assert ask(cluster, "SHOW listen_addresses") == ""
    assert [folder.stat().st_mode & 0o777 for folder in (closed, cluster.folder)] == [0o700, 0o700]
    ask(cluster, "INSERT INTO catalogue_word VALUES ('kept') RETURNING word")
    os.kill(crashed := cluster.server_pid(), signal.SIGKILL)
    os.waitid(os.P_PID, crashed, os.WEXITED | os.WNOWAIT)  # left a zombie, as in a container with no init
    cluster.use()
    assert ask(cluster, "SELECT word FROM catalogue_word") == "kept"

    ask(
        cluster,
        "INSERT INTO django_migrations (app, name, applied) VALUES ('catalogue', '9999', now()) RETURNING id",
    )
    assert "later version of locdb" in locdb.run("releases", fails=True)
    assert cluster.answers()  # this process still uses it
    cluster.leave(os.getpid())
    assert not cluster.answers()
