import re
import socket
from pathlib import Path

from django.core.management import call_command

ROOT = Path(__file__).parents[2]


def test_help_lists_our_commands_and_starts_nothing(installation):
    commands = set(re.findall(r"^  (\S+)", installation.run("--help"), re.MULTILINE))
    assert commands > {"predict", "reference", "build", "releases", "serve", "demo", "doctor"}
    assert "migrate" not in commands
    assert not installation.home.exists()


def test_predict_loads_no_database_code(installation):
    at_exit = "import atexit, sys; atexit.register(lambda: print(*sys.modules))"
    modules = set(installation.run("predict", "--help", prelude=at_exit).split())
    assert "locdb.cli" in modules
    assert not modules & {"psycopg", "rest_framework", "sklearn", "pyarrow", "distributed", "elasticsearch"}


def test_failures_that_a_user_can_mend_have_no_traceback(installation):
    assert "missing.fasta" in installation.run("predict", "missing.fasta", fails=True)
    assert "LOCDB_PROXIES" in installation.having(LOCDB_PROXIES="many").run("serve", fails=True)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        outside = installation.having(
            DATABASE_URL=f"postgresql://me:secret@127.0.0.1:{deaf.getsockname()[1]}/x"
        )
        errors = outside.run("releases", fails=True)
    assert "PostgreSQL failed" in errors and "secret" not in errors


def test_every_setting_is_documented():
    reads = re.compile(
        r'(?:\benv(?:\.\w+)?\(|environ(?:\.get\(|\[))\s*"((?:LOCDB|DATABASE|ELASTIC|EMAIL)\w+)"'
    )
    sources = [
        file for package in ("locdb", "predictors", "loaders") for file in (ROOT / package).rglob("*.py")
    ]
    read = {name for file in sources for name in reads.findall(file.read_text())}
    documented = set(re.findall(r"^\| `(\w+)`", (ROOT / "docs/settings.md").read_text(), re.MULTILINE))
    assert read == documented


def test_migrations_match_the_models(db):
    call_command("makemigrations", "--check", "--dry-run", verbosity=0)
