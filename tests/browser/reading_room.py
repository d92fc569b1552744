"""A reader's steps through the reading room, for tests and benchmarks."""

import re
import wave
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from playwright.sync_api import Page, expect

from tests.harness.server import Person, Server
from tests.harness.services import wait_until

RATE = 16_000


def microphone_flags(sound: Path | None = None) -> list[str]:
    """Chromium's fake microphone. It plays `sound` in a loop, or beeps."""
    fake = ["--use-fake-ui-for-media-stream", "--use-fake-device-for-media-stream"]
    return [*fake, f"--use-file-for-fake-audio-capture={sound}"] if sound else fake


def write_wav(path: Path, samples: np.ndarray, rate: int = RATE) -> Path:
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, rate, 0, "NONE", ""))
        file.writeframes(np.rint(np.clip(samples, -1, 1) * 32767).astype("<i2").tobytes())
    return path


@dataclass(frozen=True)
class Work:
    """A project with studies, and the reader to whom they are assigned."""

    server: Server
    project: dict[str, Any]
    reader: Person

    @property
    def api(self) -> str:
        return f"projects/{self.project['id']}/"

    def page(self, name: str) -> str:
        return f"/projects/{self.project['id']}/{name}"

    def assignments(self) -> list[dict[str, Any]]:
        return self.server.admin.everything(f"{self.api}assignments/", reader=self.reader.me["id"])

    @property
    def reading(self) -> str:
        """The id of the reading that was begun last."""
        return [row["reading"] for row in self.assignments() if row["reading"]][-1]

    def replay(self) -> dict[str, Any]:
        return self.server.admin.get(f"{self.api}readings/{self.reading}/replay/").raise_for_status().json()

    def labels(self) -> list[dict[str, Any]]:
        return self.server.admin.everything(f"{self.api}annotations/", reading=self.reading, origin="dictation")


def project_with(server: Server, *images: Path) -> dict[str, Any]:
    project = server.new_project()
    files = [("file", (path.name, path.read_bytes())) for path in images]
    server.admin.post(f"projects/{project['id']}/uploads/direct/", files=files).raise_for_status()
    assert [job["status"] for job in server.finished_jobs(project)] == ["succeeded"]
    return project


def assign(server: Server, project: dict[str, Any]) -> Work:
    """Give all of the project's studies to a new reader."""
    work = Work(server, project, server.new_member(project, "reader"))
    studies = [study["id"] for study in server.admin.everything(f"{work.api}studies/")]
    worklist = {"name": "Morning list", "studies": studies, "readers": [work.reader.me["id"]]}
    server.admin.post(f"{work.api}worklists/", json=worklist).raise_for_status()
    return work


def enter(page: Page, work: Work) -> None:
    """From the worklist to the set-up of the first study, with consent given."""
    page.goto(work.page("worklist"))
    page.get_by_role("button", name="Start reading").click()
    page.get_by_role("button", name="I agree to be recorded").click()
    expect(page.get_by_role("button", name="Withdraw")).to_be_visible()


def pair(page: Page) -> str:
    """Choose the eye tracker, and return the code for the bridge."""
    page.get_by_text("Eye tracker", exact=True).click()
    page.get_by_role("button", name="Pair a tracker").click()
    return page.get_by_test_id("pairing-code").inner_text()


def on_monitor(page: Page, x: float, y: float) -> tuple[float, float]:
    """A point of the page in fractions of the screen, which an emulated page fills."""
    size = page.viewport_size
    assert size
    return x / size["width"], y / size["height"]


def follow_targets(page: Page, look: Callable[[float, float], None]) -> None:
    """As `on_target`, in fractions of the screen."""
    on_target(page, lambda x, y: look(*on_monitor(page, x, y)))


def on_target(page: Page, look: Callable[[float, float], None]) -> None:
    """Call `look` with each calibration or drift-check target that this page shows from now on, in CSS pixels."""
    page.expose_function("targetShown", look)
    page.evaluate("""() => {
        let last;
        new MutationObserver(() => {
            const target = document.querySelector("[data-testid=target]");
            if (!target || target === last) return;
            last = target;
            const { left, top, width, height } = target.getBoundingClientRect();
            targetShown(left + width / 2, top + height / 2);
        }).observe(document.body, { childList: true, subtree: true });
    }""")


def calibrate(page: Page, points: int = 5) -> float:
    """Call `follow_targets` first. Returns the reported error in degrees."""
    page.get_by_role("button", name=f"Calibrate with {points} points").click()
    curtain = page.get_by_role("dialog", name="Calibration")
    expect(curtain).to_be_visible()
    expect(curtain).to_be_hidden()
    return float(page.get_by_role("status", name="Calibration report").get_by_text("°").last.inner_text().split("°")[0])


def expect_images(page: Page, count: int = 1) -> None:
    expect(page.get_by_role("status", name="Recording state")).to_have_text("Recording")
    expect(page.locator("figure[aria-busy=false]")).to_have_count(count)


def start(page: Page, viewports: int = 1) -> None:
    """Start or resume, and wait for the images."""
    page.get_by_role("button", name=re.compile("^(Start reading|Resume)$")).click()
    expect_images(page, viewports)


def redrawn(page: Page, change: Callable[[], object]) -> None:
    """Make a change, and wait until the first viewport's image has moved."""
    figure = page.locator("figure").first
    before = figure.get_attribute("data-rect") or ""
    change()
    expect(figure).not_to_have_attribute("data-rect", before)


def warnings(page: Page) -> Any:
    return page.get_by_role("status", name="Warnings")


def finish(page: Page) -> None:
    """End the study, and wait until the server has all of it."""
    page.keyboard.press("Shift+Enter")
    expect(page.get_by_role("complementary", name="Labels")).to_be_visible()


def expect_labels(page: Page) -> None:
    expect(page.get_by_role("button", name="Mark normal")).to_be_enabled(timeout=180_000)


def wait_for(page: Page, condition: Callable[[], Any], what: str) -> Any:
    """As `wait_until`, while Playwright goes on delivering the page's events."""
    return wait_until(lambda: page.wait_for_timeout(50) or condition(), what, 60)
