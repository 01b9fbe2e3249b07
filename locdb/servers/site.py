"""The site on Gunicorn, with the job worker beside it."""

import logging
import os
import socket
import subprocess
import sys
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import Any

from django.conf import settings
from django.db import connections
from django.urls import get_resolver
from gunicorn.app.base import BaseApplication

from loaders.errors import LocdbError
from predictors.parallel import available_cores

THREADS = 8  # of each process; a slow download holds one

logger = logging.getLogger(__name__)


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("--port", type=int, default=8000, help="0 takes any free one (default: 8000)")
    parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: loopback)")
    parser.add_argument("--processes", type=int, help="default: one for each core, up to 8")
    parser.add_argument(
        "--no-worker", action="store_true", help="leave users' jobs to a `locdb worker` elsewhere"
    )


def listen(options: dict[str, Any]) -> socket.socket:
    host, port = options["host"], options["port"]
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError) as error:
        raise LocdbError(f"cannot listen on {host}, port {port}: {error}. Choose another --port.") from error


def serve(listener: socket.socket, options: dict[str, Any]) -> None:
    """Runs until a signal ends it."""
    host, port = listener.getsockname()[:2]
    connections.close_all()  # forked processes must not share a connection
    configuration = {
        "bind": f"fd://{listener.detach()}",
        "workers": options["processes"] or min(available_cores(), 8),
        "threads": THREADS,
        "preload_app": True,
        "graceful_timeout": 5,
        "limit_request_line": 8190,
        "loglevel": "warning",
        "logconfig_dict": settings.LOGGING | {"loggers": settings.LOGGING["loggers"] | _GUNICORN_LOGGERS},
        "forwarded_allow_ips": "",  # Django decides whom to believe, by LOCDB_PROXIES
        "control_socket_disable": True,
        "when_ready": lambda _: logger.info(
            "Serving on http://%s:%d/", f"[{host}]" if ":" in host else host, port
        ),
    }
    with nullcontext() if options["no_worker"] else _job_worker():
        _Gunicorn(configuration).run()


_GUNICORN_LOGGERS = {"gunicorn.error": {"level": "WARNING"}, "gunicorn.access": {"level": "WARNING"}}


class _Gunicorn(BaseApplication):
    def __init__(self, configuration: dict[str, Any]) -> None:
        self.configuration = configuration
        super().__init__()

    def load_config(self) -> None:
        for name, value in self.configuration.items():
            self.cfg.set(name, value)

    def load(self) -> Any:
        from locdb.wsgi import application

        get_resolver().check()  # imports the views once, before the fork
        return application


@contextmanager
def _job_worker() -> Iterator[None]:
    """Keeps a `locdb worker` running, through a small process that ends it when this one ends in any way."""
    ours = os.getpid()
    keeper = subprocess.Popen(
        [sys.executable, "-P", "-m", "locdb.servers.keeper", "worker"], start_new_session=True
    )
    try:
        yield
    finally:
        if os.getpid() == ours:  # Gunicorn's forks leave through here too
            keeper.terminate()
            keeper.wait()
