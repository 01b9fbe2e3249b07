"""Retakes docs/screenshot.png from a running site.

python -m scripts.screenshot [http://127.0.0.1:8000/proteins/P06748]
"""

import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.browser import launch

PICTURE = Path(__file__).parents[1] / "docs" / "screenshot.png"


def main(address: str = "http://127.0.0.1:8000/proteins/P06748") -> None:
    with sync_playwright() as playwright:
        page = launch(playwright).new_page(viewport={"width": 1280, "height": 800}, device_scale_factor=1.5)
        response = page.goto(address)
        if not response or not response.ok:
            sys.exit(f"{address} is not a page of that site")
        page.evaluate("document.fonts.ready")
        page.screenshot(path=PICTURE)


if __name__ == "__main__":
    main(*sys.argv[1:])
