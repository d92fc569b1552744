import pytest
from playwright.sync_api import expect

from tests.harness.browser import PATIENCE_MS, launched_chromium, signed_in_page

expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="module")
def chromium_flags():
    return []


@pytest.fixture(scope="module")
def browser(chromium_flags):
    """One for each module: while Playwright's event loop lives, Django and asyncio tests cannot run."""
    with launched_chromium(*chromium_flags) as launched:
        yield launched


@pytest.fixture
def open_page(browser):
    """`open_page(person)` gives a signed-in page. An uncaught exception in any such page fails the test."""
    pages, errors = [], []

    def open_as(person, **context_options):
        pages.append(signed_in_page(browser, person, **context_options))
        pages[-1].context.on("weberror", lambda error: errors.append(str(error.error)))
        return pages[-1]

    yield open_as
    for page in pages:
        page.context.close()
    assert errors == []
