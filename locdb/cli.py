"""The `locdb` command: Django's management commands, with failures that a user can mend told plainly."""

import errno
import gc
import os
import signal
import sys
import sysconfig
from importlib import metadata

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line, get_commands, load_command_class
from django.db import InterfaceError, OperationalError

from loaders.errors import LocdbError

# These live in locdb/management/commands and run without loading the apps, which keeps their start quick.
WITHOUT_DATABASE = ("predict", "reference", "train", "evaluate")


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "locdb.settings"
    # Programs that were installed beside locdb are found even if its environment was not activated.
    os.environ["PATH"] = os.pathsep.join([*os.get_exec_path(), sysconfig.get_path("scripts")])
    tune_garbage_collector()
    # Unwinding, instead of dying on the spot, ends child processes and the private database too.
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) is not signal.SIG_IGN:
            signal.signal(number, lambda received, _: sys.exit(128 + received))
    try:
        run(sys.argv[1:])
        sys.stdout.flush()
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
    except BrokenPipeError:
        # As in `locdb predict ... | head`. Python would try to flush again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(128 + signal.SIGPIPE)
    except Exception as error:
        if "--traceback" in sys.argv or not (message := explain(error)):
            raise
        sys.exit(f"locdb: {message}")


def tune_garbage_collector() -> None:
    """By default it looks for cycles after every 700 new objects, and rows come by the thousand."""
    gc.set_threshold(50_000)


def run(arguments: list[str]) -> None:
    if arguments in ([], ["-h"], ["--help"], ["help"]):
        print(usage())
    elif arguments in (["--version"], ["version"]):
        print("locdb", metadata.version("locdb"))
    elif arguments[0] in WITHOUT_DATABASE:
        command = load_command_class("locdb", arguments[0])
        command.requires_system_checks = []
        command.run_from_argv(["locdb", *arguments])
    else:
        load_apps()
        execute_from_command_line(["locdb", *arguments])


def load_apps() -> None:
    """Done here since Django would swallow a wrong setting and report an unknown command."""
    import django

    django.setup()


def usage() -> str:
    load_apps()
    ours = sorted((name, app) for name, app in get_commands().items() if app.startswith("locdb"))
    lines = [
        f"  {name:<13}{load_command_class(app, name).help.split('. ')[0].rstrip('.')}" for name, app in ours
    ]
    return "\n".join(
        [
            "usage: locdb COMMAND [OPTIONS]\n\nPredict, store and serve where proteins are in the cell.\n",
            *lines,
            "\n`locdb COMMAND --help` gives the options. `locdb help --commands` adds Django's own.",
        ]
    )


def explain(error: Exception) -> str | None:
    """The message for a failure that is no bug of ours."""
    if isinstance(error, LocdbError | ImproperlyConfigured):
        return str(error)
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return f"the disk is full ({error}). Free some space and run the command again."
    if isinstance(error, OSError):
        return f"{error.filename}: {error.strerror}" if error.filename else str(error)
    if isinstance(error, OperationalError | InterfaceError):
        return f"PostgreSQL failed: {str(error).strip()}\nRun the command again once that is mended."
    return None
