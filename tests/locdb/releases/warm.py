"""Runs `locdb` commands as forks of a process that has done the imports, which are most of a small build."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path


class WarmCommands:
    def __init__(self, installation):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        self.process = subprocess.Popen(
            [sys.executable, "-P", __file__], env=installation.environment, **pipes
        )

    def run(self, *commands, prelude=""):
        """Runs the commands at the same time. Gives their exit codes, and all that they printed."""
        with tempfile.NamedTemporaryFile("r") as log:
            print(json.dumps([commands, prelude, log.name], default=str), file=self.process.stdin, flush=True)
            codes, output = json.loads(self.process.stdout.readline()), log.read()
        assert "Traceback" not in output, output
        return codes, output

    def close(self):
        self.process.communicate()


def start(arguments, prelude, log):
    if pid := os.fork():
        return pid
    with Path(log).open("a") as file:
        os.dup2(file.fileno(), 1)
        os.dup2(file.fileno(), 2)
    sys.argv[1:] = arguments
    exec(prelude, {})
    cli.main()
    sys.exit()


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "locdb.settings"
    from locdb import cli

    cli.load_apps()
    import pyarrow.parquet  # noqa: F401

    import locdb.releases.updating  # noqa: F401
    from loaders.taxonomy import Taxonomy
    from predictors.methods import METHODS

    assert METHODS["go-aa"].implementation and Taxonomy.bundled()
    for line in sys.stdin:
        commands, prelude, log = json.loads(line)
        pids = [start(arguments, prelude, log) for arguments in commands]
        print(json.dumps([os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]) for pid in pids]), flush=True)
