"""Settings of the pages."""

PAGES_APPS: list[str] = []
PAGES_MIDDLEWARE = ["locdb.pages.middleware.DatabaseFailures"]
PAGES_CONTEXT_PROCESSORS = ["locdb.pages.navigation.navigation"]
