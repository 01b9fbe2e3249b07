"""Settings of the API."""

API_APPS: list[str] = []
API_MIDDLEWARE: list[str] = []
