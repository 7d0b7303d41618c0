import contextlib

import pytest
from playwright.sync_api import TimeoutError as PlaywrightTimeout

from tests.browser.driving import FULL_BROWSERS, HEADLESS_SHELL, chromium, served, visit
from tests.endpoint import MODEL


@pytest.fixture(scope="package")  # no longer, since Playwright keeps this thread's event loop
def browser():
    """The shell opens a page in half the time, because it builds no window around it."""
    with chromium((HEADLESS_SHELL, *FULL_BROWSERS)) as running:
        yield running


@pytest.fixture
def model(endpoint, monkeypatch):
    """The scripted endpoint, in both seats. Ask for it before `page` or `site`."""
    monkeypatch.setenv("PAIRCODER_MODEL", MODEL)
    monkeypatch.setenv("PAIRCODER_API_BASE", endpoint.url)
    return endpoint


@pytest.fixture
def password(monkeypatch):
    monkeypatch.setenv("PAIRCODER_PASSWORD", "sésame")
    return "sésame"


@pytest.fixture
def site():
    with served() as url:
        yield url


@pytest.fixture
def new_page(browser, site):
    """Opens a browser of its own. Every test fails on a script error or a request elsewhere."""
    contexts, faults = [], []

    def watch(request):
        if not request.url.startswith((site, "data:", "blob:", "file:")):
            faults.append(f"a request to {request.url}")

    def open_page(**options):
        contexts.append(
            browser.new_context(**{"viewport": {"width": 1440, "height": 900}} | options)
        )
        contexts[-1].on("request", watch)
        contexts[-1].on("weberror", lambda fault: faults.append(fault.error.message))
        return contexts[-1].new_page()

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def page(new_page, site):
    page = new_page()
    visit(page, site)
    # Or what a test types races the calls made on load. A stream that stays open is no fault.
    with contextlib.suppress(PlaywrightTimeout):
        page.wait_for_load_state("networkidle")
    return page
