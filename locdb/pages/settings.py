"""Settings of the pages."""

PAGES_APPS: list[str] = []
PAGES_MIDDLEWARE: list[str] = []
PAGES_CONTEXT_PROCESSORS = ["locdb.pages.navigation.navigation"]
