"""The environment variables that settings come from. Each is described in docs/settings.md."""

import secrets
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any

import environ
import platformdirs
from django.core.exceptions import ImproperlyConfigured


class Environment(environ.Env):
    def get_value(self, var: str, *args: Any, **kwargs: Any) -> Any:
        try:
            return super().get_value(var, *args, **kwargs)
        except ValueError as error:
            raise ImproperlyConfigured(f"the setting {var} has a wrong value: {error}") from error


env = Environment()

LOCDB_HOME = Path(env.str("LOCDB_HOME", "") or platformdirs.user_data_dir("locdb")).expanduser().resolve()


def secret_key() -> str:
    """This installation's key, made on first use and readable by its owner alone."""
    path = LOCDB_HOME / "secret-key"
    if not path.exists():
        LOCDB_HOME.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile("w", dir=LOCDB_HOME) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(48))
            draft.flush()
            path.hardlink_to(draft.name)  # of two processes that start together, one wins
    return path.read_text()
