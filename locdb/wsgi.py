"""The site as a WSGI application."""

import os

from django.core.wsgi import get_wsgi_application
from django.db.backends.signals import connection_created

from locdb.servers.middleware import limit_statements

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "locdb.settings")
application = get_wsgi_application()

# Only the site loads this module, so commands have no limit.
connection_created.connect(limit_statements)
