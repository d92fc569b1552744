"""Simulated eyes on two monitors, through the real bridge, in real windows that are moved and zoomed."""

import asyncio
import json
import threading
import time

import numpy as np
import pytest
from gazemark_client.bridge import bridge
from gazemark_client.feed import Feed
from gazemark_client.link import Link
from gazemark_client.tracker import LOST, Sample, Tracker, now
from playwright.sync_api import expect

from tests.browser import reading_room as room
from tests.browser.spots import PICTURE_SPOT, spot_on_page, spotted_picture

MONITORS = [(0, 1920, 1080), (1920, 1280, 1024)]
"""Left edge on the desktop, width and height."""


@pytest.fixture(scope="module")
def chromium_flags():
    monitors = "".join(f"{{{left},0 {width}x{height}}}" for left, width, height in MONITORS)
    return [*room.microphone_flags(), f"--screen-info={monitors}"]


class Window:
    """A window that the test places, and so knows where it is."""

    def __init__(self, page):
        self.page = page
        self.devtools = page.context.new_cdp_session(page)
        self.id = self.devtools.send("Browser.getWindowForTarget")["windowId"]

    def place(self, left, top, width=1200, height=800):
        bounds = {"left": left, "top": top, "width": width, "height": height}
        self.devtools.send("Browser.setWindowBounds", {"windowId": self.id, "bounds": bounds})
        placed = "[screenX, screenY, innerWidth]"
        room.wait_for(self.page, lambda: self.page.evaluate(placed) == [left, top, width], "the window to move")
        self.left, self.top, self.ratio = left, top + height - self.page.evaluate("innerHeight"), 1

    def on_desktop(self, x, y):
        return self.left + x * self.ratio, self.top + y * self.ratio

    def zoom(self, factor):
        """The browser's own zoom, through its settings page: Ctrl and + do not reach a headless browser."""
        devtools = self.page.context.browser.new_browser_cdp_session()
        settings = devtools.send("Target.createTarget", {"url": "chrome://settings"})
        session = devtools.send("Target.attachToTarget", settings)
        script = {"expression": f"chrome.settingsPrivate.setDefaultZoom({factor})"}
        message = json.dumps({"id": 1, "method": "Runtime.evaluate", "params": script})

        def zoomed():
            devtools.send("Target.sendMessageToTarget", session | {"message": message})
            return self.page.evaluate("devicePixelRatio") == factor

        room.redrawn(self.page, lambda: room.wait_for(self.page, zoomed, "the zoom"))
        self.ratio = factor


class Eyes:
    """One pair of eyes, and a tracker under each monitor that is shifted, stretched and a little turned."""

    def __init__(self):
        self.at = None
        self.drift = 0
        self.done = threading.Event()

    def connect(self, server, code, monitor):
        feed = Feed(Tracker("Simulated", lambda: self._samples(*MONITORS[monitor]), synchronised=True), {})
        link = Link(server.url, code, "simulated", simulated=True)
        threading.Thread(target=lambda: asyncio.run(bridge(feed, link)), daemon=True).start()

    def follow(self, window):
        room.on_target(window.page, lambda x, y: setattr(self, "at", window.on_desktop(x, y)))

    def rest_on_spot(self, window):
        self.at = window.on_desktop(*spot_on_page(window.page))
        window.page.wait_for_timeout(400)
        self.at = None

    def _samples(self, left, width, height):
        while not self.done.is_set():
            time.sleep(1 / 60)
            stamp, at = now(), self.at
            x, y = ((at[0] + self.drift - left) / width, at[1] / height) if at else LOST
            yield Sample(stamp, *((0.03 + 0.95 * x + 0.02 * y, 1.06 * y - 0.04) if 0 <= x <= 1 else LOST))


@pytest.fixture
def eyes():
    eyes = Eyes()
    yield eyes
    eyes.done.set()


def test_two_calibrated_trackers_follow_windows_that_are_moved_and_zoomed(server, open_page, eyes, tmp_path):
    work = room.assign(server, room.project_with(server, spotted_picture(tmp_path / "spot.png")))
    page = open_page(work.reader, viewport=None, no_viewport=True)
    room.enter(page, work)
    with page.expect_popup() as opening:
        page.get_by_role("button", name="Open a window for another monitor").click()
    main, second = Window(page), Window(opening.value)
    main.place(140, 60)
    second.place(1960, 110)
    expect(second.page.get_by_label("Width")).to_have_value("1280 px")
    for monitor, window in enumerate([main, second]):
        eyes.connect(server, room.pair(window.page), monitor)
        eyes.follow(window)
    expect(page.get_by_role("button", name="Start reading")).to_be_disabled()
    assert room.calibrate(page, 9) < 0.1
    assert room.calibrate(second.page, 5) < 0.1
    second.page.get_by_role("button", name="Use this screen").click()
    expect(second.page.get_by_role("heading", name="This screen is ready")).to_be_visible()

    room.start(page)
    room.expect_images(second.page)
    eyes.at = None
    expect(room.warnings(page)).to_contain_text("The tracker cannot see your eyes")
    begun = work.replay()["end"]
    eyes.rest_on_spot(main)
    eyes.rest_on_spot(second)
    main.place(610, 190)
    eyes.rest_on_spot(main)
    main.place(1950, 20)
    expect(room.warnings(page)).to_contain_text("The window has left the calibrated monitor")
    main.place(610, 190)
    main.zoom(1.25)
    eyes.rest_on_spot(main)

    def rests():
        replay = work.replay()
        gaze = np.column_stack([replay["gaze"][column] for column in ("time", "view", "x", "y")])
        gaze = gaze[gaze[:, 0] > begun]
        return gaze[:, 2:], [replay["views"][int(view)]["screen"] for view in np.unique(gaze[:, 1])]

    room.wait_for(page, lambda: len(rests()[1]) == 4, "the bridges' last samples")
    points, screens = rests()
    assert sorted(screens) == [0, 0, 0, 1]
    assert np.hypot(*(points - PICTURE_SPOT).T).max() < 1

    page.keyboard.press("Space")
    eyes.drift = 150
    room.start(page)
    expect(room.warnings(page)).to_contain_text("° off. Pause to calibrate again")
