from django.http import HttpRequest

from locdb.pages.reading import page_url

ENTRIES = {
    "Compartments": "compartments",
    "Organisms": "organisms",
    "Proteomes": "proteomes",
    "Annotate": "lists:annotate",
    "Predict": "jobs:predict",
    "Downloads": "downloads",
    "API": "api",
    "Methods": "methods",
}


def navigation(request: HttpRequest) -> dict[str, object]:
    """Each entry's text and address, and whether the reader is there."""
    urls = {text: page_url(request, name) for text, name in ENTRIES.items()}
    return {
        "navigation": [
            (text, url, request.path.startswith(url.partition("?")[0])) for text, url in urls.items()
        ]
    }
