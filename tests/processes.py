"""Running the `locdb` command as a user does."""

import os
import re
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx


class Installation:
    def __init__(self, home, /, **variables):
        self.home = Path(home)
        self.environment = {**os.environ, "LOCDB_HOME": str(home), **variables}

    def having(self, **variables):
        return Installation(self.home, **self.environment | variables)

    def start(self, *arguments, prelude="", **options):
        """`prelude` is Python that runs first, in the same process, to set up a fault."""
        program = ["-c", f"{prelude}\nimport locdb.cli\nlocdb.cli.main()"] if prelude else ["-m", "locdb"]
        command = [sys.executable, *program, *map(str, arguments)]
        return subprocess.Popen(command, env=self.environment, text=True, **options)

    def run(self, *arguments, fails=False, prelude=""):
        """Standard output, or standard error if the command is expected to fail, cleanly."""
        process = self.start(*arguments, prelude=prelude, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        output, errors = process.communicate()
        assert bool(process.returncode) == fails, errors
        assert "Traceback" not in errors, errors
        return errors if fails else output

    @contextmanager
    def serving(self, *arguments, command="serve"):
        """The site's address, while it is served on a free port."""
        with tempfile.NamedTemporaryFile("r") as log, Path(log.name).open("a") as output:
            process = self.start(command, "--port", 0, *arguments, stdout=output, stderr=output)

            def address():
                text = Path(log.name).read_text()
                assert process.poll() is None, text
                return re.search(r"http://127\.0\.0\.1:\d+", text)

            try:
                url = wait_for(address)[0]
                wait_for(lambda: httpx.get(f"{url}/healthz").is_success)
                yield url
            finally:
                process.terminate()
                process.wait()


def wait_for(condition, timeout=240):
    """The first true value of `condition`. The time-out only ends a test that hangs."""
    deadline = time.monotonic() + timeout
    while time.monotonic() < deadline:
        with suppress(httpx.TransportError):
            if value := condition():
                return value
        time.sleep(0.05)
    raise TimeoutError(f"still waiting for {condition}")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]
