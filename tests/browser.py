"""Fixtures for tests in Chromium. One browser serves the whole run."""

import shutil

import pytest

# Chromium would otherwise call its maker's servers as it starts.
FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
DESKTOP, PHONE = {"width": 1280, "height": 900}, {"width": 375, "height": 750}
# One of each kind of page, on the sample release.
PAGES = [
    *("/", "/search?q=actin", "/search/advanced", "/proteins/P04637", "/proteins/P29358"),
    *("/compartments", "/compartments/nucleus", "/organisms", "/organisms/2759"),
    *("/proteomes", "/proteomes/UP000000625", "/compare"),
    *("/downloads", "/releases", "/methods", "/api", "/cite"),
]


def pytest_collection_modifyitems(items):
    """Playwright keeps an event loop running, under which asyncio.run fails. So its tests go last."""
    items.sort(key=lambda item: "browser" in item.fixturenames)


def launch(playwright):
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    assert program, "The browser tests need chromium on PATH"
    return playwright.chromium.launch(executable_path=program, args=FLAGS)


@pytest.fixture(scope="session")
def browser(django_db_setup):
    from playwright.sync_api import sync_playwright

    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")  # Django takes that loop for asynchronous code
        yield launch(playwright)


@pytest.fixture
def open_page(browser, site):
    """Opens a tab on the site, with Playwright's options for a context.

    A console error, a script error or a request to another host fails the test. A page whose own status is
    400 or 404 logs an error as it loads, which does not count.
    """
    contexts, faults = [], []

    def opened(base_url=site, **options):
        contexts.append(browser.new_context(base_url=base_url, **{"viewport": DESKTOP} | options))
        page = contexts[-1].new_page()
        page.set_default_timeout(60_000)
        documents = set()

        def on_request(request):
            if request.is_navigation_request():
                documents.add(request.url)
            if not request.url.startswith((base_url, "data:")):
                faults.append(f"requested {request.url}")

        def on_console(message):
            own_status = message.text.startswith("Failed to load") and message.location["url"] in documents
            if message.type == "error" and not (own_status and "status of 4" in message.text):
                faults.append(message.text)

        page.on("request", on_request)
        page.on("console", on_console)
        page.on("pageerror", lambda error: faults.append(error.message))
        return page

    yield opened
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def page(open_page):
    return open_page()


def expect(subject):
    """Playwright's, with the patience for a busy machine."""
    from playwright import sync_api

    sync_api.expect.set_options(timeout=60_000)
    return sync_api.expect(subject)


def assert_accessible(page):
    """No serious finding of axe, and nothing that sticks out of a phone's screen."""
    from axe_playwright_python.sync_playwright import Axe

    violations = Axe().run(page, options={"resultTypes": ["violations"]}).response["violations"]
    serious = [each for each in violations if each["impact"] in ("serious", "critical")]
    assert not [(each["id"], [node["html"] for node in each["nodes"][:3]]) for each in serious], page.url
    size = page.viewport_size
    page.set_viewport_size(PHONE)
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"], page.url
    page.set_viewport_size(size)
