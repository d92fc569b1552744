from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from playwright.sync_api import Browser, Page, sync_playwright

from tests.harness.server import Person
from tests.harness.services import chromium

# Workers yield to everything else, so on a busy machine a page can wait long for a job.
PATIENCE_MS = 90_000
QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"]
# WebGL in software where a page asks for it. Compositing through it would cost tens of milliseconds a frame.
SOFTWARE_WEBGL = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-gpu-compositing"]


@contextmanager
def launched_chromium(*flags: str) -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium(), args=[*QUIET, *SOFTWARE_WEBGL, *flags])


def signed_in_page(browser: Browser, person: Person, **context_options: Any) -> Page:
    """A page in a context of its own, with the person's session. `goto` takes paths."""
    origin = str(person.base_url.join("/"))
    options: dict[str, Any] = {"viewport": {"width": 1440, "height": 900}} | context_options
    context = browser.new_context(base_url=origin, **options)
    context.set_default_timeout(PATIENCE_MS)
    context.add_cookies([{"name": name, "value": value, "url": origin} for name, value in person.cookies.items()])
    return context.new_page()
