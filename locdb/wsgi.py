"""The site as a WSGI application."""

import os
from typing import Any

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.signals import connection_created

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "locdb.settings")
application = get_wsgi_application()


def limit_statements(connection: BaseDatabaseWrapper, **_: Any) -> None:
    """Have PostgreSQL itself end a visitor's slow query. Commands do not load this, so have no limit."""
    with connection.cursor() as cursor:
        cursor.execute(f"SET statement_timeout = {int(settings.STATEMENT_TIMEOUT * 1000)}; SET jit = off")


connection_created.connect(limit_statements)
