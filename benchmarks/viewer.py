"""The viewer in Chromium on a 512x512x300 CT: the wait for the first image, and scrolling."""

import statistics
import tempfile
from pathlib import Path
from typing import Any

from playwright.sync_api import Page

from benchmarks.studies import write_ct
from tests.browser.viewing import PRETEND_GPU, drawn
from tests.harness.browser import launched_chromium, signed_in_page
from tests.harness.server import running_server

SLICES, REPEATS = 300, 3
SCREEN = {"width": 1920, "height": 1080}

# An image counts as on the screen one animation frame after it reached the canvas.
WATCH = """
window.firstImage = new Promise((resolve) => new MutationObserver(() => {
    if (document.querySelector("figure[data-slice]")) requestAnimationFrame(() => resolve(performance.now()));
}).observe(document, { subtree: true, attributeFilter: ["data-slice"] }));
window.lastClick = 0;
addEventListener("click", (event) => { window.lastClick = event.timeStamp; }, true);
"""
SCROLL = """async (steps) => {
    const viewport = document.querySelector("figure"), times = [];
    for (let step = 0; step < steps; step++) {
        const started = performance.now();
        const shown = new Promise((resolve) => {
            const observer = new MutationObserver(() => resolve(observer.disconnect()));
            observer.observe(viewport, { attributeFilter: ["data-slice"] });
        });
        viewport.dispatchEvent(new WheelEvent("wheel", { deltaY: 100, cancelable: true }));
        await shown;
        times.push(performance.now() - started);
    }
    return times;
}"""


def milliseconds(times: list[float]) -> str:
    return f"{statistics.median(times):.0f} ms (median of {len(times)}, slowest {max(times):.0f})"


def wait_for_first_image(page: Page) -> float:
    """Since the last click, or since the page was asked for."""
    return float(page.evaluate("async () => (await firstImage) - lastClick"))


def report_scrolling(page: Page, series: dict[str, Any], steps: int) -> None:
    drawn(page, series).locator("[data-loaded=true]").wait_for(state="attached", timeout=120_000)
    print(f"  whole series in memory after {page.evaluate('performance.now()') / 1000:.1f} s")
    page.keyboard.press("Home")
    page.locator("figure[data-slice='0']").wait_for()
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    print(f"  scrolling: a slice every {milliseconds(page.evaluate(SCROLL, steps))}, {len(requests)} requests")


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as scratch,
        running_server(team=False) as server,
        launched_chromium() as browser,
    ):
        project = server.new_project()
        write_ct(Path(scratch) / "ct", SLICES)
        server.cli("import", Path(scratch) / "ct", "--project", project["name"])
        [series] = server.admin.everything(f"projects/{project['id']}/series/")
        studies = f"/projects/{project['id']}/studies"

        def new_page(script: str = "") -> Page:
            page = signed_in_page(browser, server.admin, viewport=SCREEN)
            page.add_init_script(WATCH + script)
            return page

        for name, script, steps in [("plain canvas", "", SLICES - 1), ("WebGL in software", PRETEND_GPU, 30)]:
            direct, clicked = [], []
            for _ in range(REPEATS):
                with new_page(script) as page:
                    page.goto(f"{studies}/{series['study']}")
                    direct.append(wait_for_first_image(page))
                with new_page(script) as page:
                    page.goto(studies, wait_until="networkidle")
                    page.get_by_role("link", name=series["study_name"]).click()
                    clicked.append(wait_for_first_image(page))
            print(f"{name}\n  first image from its address, empty browser cache: {milliseconds(direct)}")
            print(f"  first image from a click in the study list: {milliseconds(clicked)}")
            with new_page(script) as page:
                page.goto(f"{studies}/{series['study']}")
                report_scrolling(page, series, steps)


if __name__ == "__main__":
    main()
