"""Runs a `locdb` command for as long as the parent process lives, and starts it again whenever it ends.

This is a process of its own since Gunicorn reaps all its children, and takes their failures for its workers'.
"""

import os
import signal
import subprocess
import sys
import time

PAUSE = 2  # seconds between an end and the next start
GRACE = 15  # seconds in which a worker may finish its batch


def keep(arguments: list[str]) -> None:
    parent = os.getppid()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    while os.getppid() == parent:
        process = subprocess.Popen([sys.executable, "-P", "-m", "locdb", *arguments])
        try:
            while process.poll() is None and os.getppid() == parent:
                time.sleep(0.5)
        finally:
            process.terminate()
            try:
                process.wait(GRACE)
            except subprocess.TimeoutExpired:
                process.kill()
        time.sleep(PAUSE)


if __name__ == "__main__":
    keep(sys.argv[1:])
