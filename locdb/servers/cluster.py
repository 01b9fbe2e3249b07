"""The private PostgreSQL cluster: started by the first process that needs it, stopped by the last to leave.

File locks, which the kernel frees however their holder dies, say what is going on. Every user shares
`users.lock`, and the server's processes inherit `server.lock`. The server has no TCP port, and its socket
lies in a folder that only the owner can enter.
"""

import atexit
import fcntl
import hashlib
import os
import shutil
import signal
import subprocess
import threading
import time
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import IO, Any

from psycopg import pq
from psycopg.conninfo import make_conninfo

from loaders.errors import LocdbError
from locdb.servers.postgres import programs
from locdb.servers.programs import unprivileged_user

PORT = 5432  # only a part of the socket's name
LONGEST_SOCKET_FOLDER = 85  # bytes; a socket's whole path may have 103 on macOS and 107 on Linux
START_TIMEOUT = 600  # seconds, enough to recover from a crash in the middle of a large load
TUNING = """
listen_addresses = ''
unix_socket_permissions = 0700
shared_buffers = 512MB
work_mem = 32MB
maintenance_work_mem = 256MB
max_wal_size = 2GB
max_connections = 200
random_page_cost = 1.1
dynamic_shared_memory_type = mmap
log_checkpoints = off
"""


class Cluster:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.server_folder = folder / "server"  # all that the server's user owns
        self.data = self.server_folder / "data"
        self._membership: IO[bytes] | None = None
        self._threads = threading.Lock()

    def use(self) -> None:
        """Make sure that the server answers, and keep it running until this process ends."""
        with self._threads:
            if self._membership is None:
                self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                self._membership = (self.folder / "users.lock").open("ab")
                fcntl.flock(self._membership, fcntl.LOCK_SH)
                atexit.register(self.leave, os.getpid())
            if not self.answers():
                self._start()

    def leave(self, pid: int) -> None:
        """A forked child shares its parent's lock, so only the process that took it gives it up."""
        if self._membership is None or pid != os.getpid():
            return
        self._membership.close()
        self._membership = None
        with suppress(FileNotFoundError), (self.folder / "users.lock").open("ab") as users:
            if _try_lock(users):
                self.stop()

    def stop(self) -> None:
        with (self.folder / "server.lock").open("ab") as running:
            if not _try_lock(running):
                with suppress(ProcessLookupError, FileNotFoundError):
                    os.kill(self.server_pid(), signal.SIGINT)
                    fcntl.flock(running, fcntl.LOCK_EX)

    def server_pid(self) -> int:
        return int((self.data / "postmaster.pid").read_text().split()[0])

    def answers(self) -> bool:
        address = make_conninfo(host=str(self.socket_folder()), port=PORT, user="locdb", dbname="postgres")
        return pq.PGconn.ping(address.encode()) == pq.Ping.OK

    def socket_folder(self) -> Path:
        """The server's folder, or a short link to it where the socket could not be named otherwise."""
        path = bytes(self.server_folder)
        if len(path) <= LONGEST_SOCKET_FOLDER and not set(path) & set(b',"'):
            return self.server_folder
        links = Path(f"/tmp/locdb-{os.geteuid()}")
        links.mkdir(mode=0o700, exist_ok=True)
        if links.lstat().st_uid != os.geteuid() or links.lstat().st_mode & 0o077:
            raise LocdbError(f"{links} is not private. Remove it, or choose a shorter LOCDB_HOME.")
        link = links / hashlib.sha256(path).hexdigest()[:16]
        with suppress(FileExistsError):
            link.symlink_to(self.server_folder)
        return link

    def _start(self) -> None:
        server, deadline = None, time.monotonic() + START_TIMEOUT
        while not self.answers():
            if time.monotonic() > deadline or (server and server.poll() is not None):
                raise self._failure("did not start")
            # While the lock is taken, a server is starting or a crashed one's processes are leaving.
            with (self.folder / "server.lock").open("ab") as running:
                if server is None and _try_lock(running):
                    server = self._launch(running)
            time.sleep(0.02)

    def _launch(self, running: IO[bytes]) -> subprocess.Popen[bytes]:
        if not self.data.exists():
            self._create(running)
        # No server lives. PostgreSQL would trust these if their process id were in use again.
        (self.data / "postmaster.pid").unlink(missing_ok=True)
        (self.server_folder / f".s.PGSQL.{PORT}.lock").unlink(missing_ok=True)
        program = programs(int((self.data / "PG_VERSION").read_text())) / "postgres"
        return self._run(running, program, "data", "-p", str(PORT), "-k", '"{}"')

    def _create(self, running: IO[bytes]) -> None:
        """The data folder appears whole or not at all."""
        self.server_folder.mkdir(mode=0o700, exist_ok=True)
        draft = self.server_folder / "draft"
        shutil.rmtree(draft, ignore_errors=True)
        options = (
            "--username=locdb",
            "--auth-local=trust",
            "--auth-host=reject",
            "--encoding=UTF8",
            "--locale=C",
        )
        if self._run(running, programs() / "initdb", draft.name, *options).wait():
            raise self._failure("could not be created")
        with (draft / "postgresql.conf").open("a") as configuration:
            configuration.write(TUNING)
        draft.rename(self.data)

    def _run(self, running: IO[bytes], program: Path, data: str, *arguments: str) -> subprocess.Popen[bytes]:
        """Start one of the server's programs. `{}` in an argument stands for the server's folder."""
        handle = os.open(self.server_folder, os.O_RDONLY)
        place = str(self.socket_folder())
        identity: dict[str, Any] = {}
        if os.geteuid() == 0:
            # PostgreSQL refuses root. Its user gets this one folder as an open handle, so the folders above
            # it, such as /root, stay as closed as they were.
            user = unprivileged_user()
            if self.server_folder.stat().st_uid != user.pw_uid:
                for path in (*self.server_folder.rglob("*"), self.server_folder):
                    os.lchown(path, user.pw_uid, user.pw_gid)
            place = f"/proc/self/fd/{handle}"
            identity = {"user": user.pw_uid, "group": user.pw_gid, "extra_groups": []}
        try:
            with (self.folder / "server.log").open("ab") as log:
                return subprocess.Popen(
                    [program, "-D", f"{place}/{data}", *(each.format(place) for each in arguments)],
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                    cwd="/",
                    env={"PATH": os.defpath, "LC_ALL": "C", "TZ": "UTC"},
                    pass_fds=(handle, running.fileno()),
                    start_new_session=True,  # Ctrl-C on one command must not stop the database of the others
                    **identity,
                )
        finally:
            os.close(handle)

    def _failure(self, what: str) -> LocdbError:
        log = self.folder / "server.log"
        last_lines = "\n".join(log.read_text(errors="replace").splitlines()[-5:])
        free = shutil.disk_usage(self.folder).free // 2**20
        return LocdbError(
            f"the private PostgreSQL {what} ({free:,} MB of disk are free). {log} ends:\n{last_lines}"
        )


@cache
def cluster_at(folder: Path) -> Cluster:
    return Cluster(folder)


def _try_lock(file: IO[bytes]) -> bool:
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
