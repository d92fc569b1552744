"""A reader's day in Chromium, with a fake microphone that plays a synthetic voice and a scripted pointer."""

from functools import partial

import numpy as np
import pytest
from playwright.sync_api import expect

from gazemark.platform.audio import decode
from tests.browser import reading_room as room
from tests.browser.spots import spotted_picture

SENTENCE = (29.4, 32.9)
"""In the simulated chest reading: "There is a spiculated nodule in the left lower lobe."."""
NODULE = {"x": 316, "y": 367, "lps": (56.2, 86.3, -115.9), "radius_mm": 11.5}

MUTE_SWITCH = """
    const request = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
    navigator.mediaDevices.getUserMedia = async (constraints) => {
        const stream = await request(constraints);
        window.microphone = stream.getAudioTracks()[0];
        microphone.enabled = false;
        return stream;
    };
"""


@pytest.fixture(scope="module")
def chromium_flags(shared_data, tmp_path_factory):
    dictation = np.concatenate(list(decode(shared_data / "recordings/chest/dictation.ogg")))
    sentence = dictation[round(SENTENCE[0] * room.RATE) : round(SENTENCE[1] * room.RATE)]
    return room.microphone_flags(room.write_wav(tmp_path_factory.mktemp("voice") / "sentence.wav", sentence))


@pytest.fixture(scope="module")
def pictures(server, tmp_path_factory):
    folder = tmp_path_factory.mktemp("pictures")
    return room.project_with(server, *(spotted_picture(folder / f"{x}.png", (x, 74)) for x in (100, 311)))


def nodule_on_page(page):
    figure = page.locator("figure")
    box, (left, top, width, height) = figure.bounding_box(), map(float, figure.get_attribute("data-rect").split(","))
    return box["x"] + left + (NODULE["x"] + 0.5) * width / 512, box["y"] + top + (NODULE["y"] + 0.5) * height / 512


def test_a_chest_ct_read_with_scrolling_zoom_and_pan_gets_its_label_on_the_nodule(server, open_page, shared_data):
    work = room.assign(server, room.project_with(server, shared_data / "volumes/chest_ct_LIDC-IDRI-0001.zip"))
    page = open_page(work.reader)
    page.add_init_script(MUTE_SWITCH)
    room.enter(page, work)
    room.start(page)
    figure = page.locator("figure")
    fitted = figure.get_attribute("data-rect")

    page.mouse.move(600, 500)
    for step, slice_index in [(1, 9), (1, 10), (1, 11), (-1, 10), (-1, 9), (-1, 8), (-1, 7), (-1, 6)]:
        page.mouse.wheel(0, 100 * step)
        expect(figure).to_have_attribute("data-slice", str(slice_index))
    for button, to in [("right", (600, 360)), ("middle", (430, 330))]:
        page.mouse.move(600, 500)
        page.mouse.down(button=button)
        room.redrawn(page, partial(page.mouse.move, *to))
        page.mouse.up(button=button)
    page.mouse.move(*nodule_on_page(page), steps=4)
    page.wait_for_timeout(2500)
    expect(room.warnings(page)).to_have_text("The microphone is silent.")
    assert float(figure.get_attribute("data-rect").split(",")[2]) > 1.8 * float(fitted.split(",")[2])

    page.evaluate("microphone.enabled = true")
    expect(room.warnings(page)).to_have_text("")
    page.wait_for_timeout(2000 * (SENTENCE[1] - SENTENCE[0]))
    expect(page.get_by_test_id("marker")).to_have_count(0)
    assert work.labels() == []

    room.finish(page)
    room.expect_labels(page)
    # The sentence plays in a loop, and hearing it twice still makes one label.
    [label] = work.labels()
    assert (label["finding"], label["slice"], label["provenance"]["gaze_source"]) == ("nodule", 6, "pointer")
    assert (label["x"], label["y"]) == pytest.approx((NODULE["x"], NODULE["y"]), abs=3)
    assert np.linalg.norm(np.subtract(label["lps"], NODULE["lps"])) < NODULE["radius_mm"]
    expect(page.get_by_test_id("marker")).to_have_text("Nodule")

    page.keyboard.press("c")
    expect(page.get_by_text("Confirmed", exact=True)).to_be_visible()
    assert {(label["confirmed"], label["status"]) for label in work.labels()} == {(True, "proposed")}

    page.goto(work.page(f"readings/{work.reading}/replay?t={label['time']}"))
    expect(page.locator("figure[data-slice]")).to_have_attribute("data-slice", "6")


def test_after_the_first_set_up_a_worklist_is_read_by_keyboard_alone(server, open_page, pictures):
    work = room.assign(server, pictures)
    page = open_page(work.reader)
    page.add_init_script(MUTE_SWITCH)
    page.goto(work.page("worklist"))
    expect(page.get_by_role("button", name="Start reading")).to_be_visible()
    page.keyboard.press("Enter")
    expect(page.get_by_text("Recording starts only after your consent.")).to_be_visible()
    page.keyboard.press("Space")
    assert page.evaluate("window.microphone") is None
    assert [row["state"] for row in work.assignments()] == ["waiting", "waiting"]

    page.get_by_role("button", name="I agree to be recorded").press("Enter")
    expect(page.get_by_role("button", name="Start reading")).to_be_enabled()
    page.keyboard.press("Space")
    room.expect_images(page)
    page.keyboard.press("Space")
    expect(page.get_by_role("heading", name="Paused")).to_be_visible()
    expect(page.locator("figure")).to_have_count(0)
    room.wait_for(page, lambda: work.assignments()[0]["state"] == "paused", "the server to hear of the pause")
    page.keyboard.press("Space")
    room.expect_images(page)
    room.finish(page)
    room.expect_labels(page)
    page.keyboard.press("n")
    expect(page.get_by_text("Marked normal")).to_be_visible()
    marks = server.admin.everything(f"{work.api}annotations/", reading=work.reading, finding="normal")
    assert [mark["confirmed"] for mark in marks] == [True]

    page.keyboard.press("Enter")
    room.expect_images(page)
    assert [row["state"] for row in work.assignments()] == ["ended", "recording"]
    room.finish(page)
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="All read")).to_be_visible()
    room.wait_for(page, lambda: page.evaluate("microphone.readyState") == "ended", "the microphone to close")


def test_an_admin_assigns_studies_and_watches_the_reader_who_sees_no_gaze(server, open_page, pictures):
    work = room.Work(server, pictures, server.new_member(pictures, "reader", "Reader A"))
    server.new_member(pictures, "reader", "Reader B")
    admin = open_page(server.admin)
    admin.goto(work.page("assignments"))
    admin.get_by_role("button", name="Assign studies").click()
    admin.get_by_label("Name of the worklist").fill("<b>Evening</b>")
    admin.get_by_role("button", name="Pick all").click()
    for name in ("Reader A", "Reader B"):
        admin.get_by_role("dialog").get_by_text(name).click()
    admin.get_by_role("combobox", name="Each study is read by").click()
    admin.get_by_role("option", name="1 reader").click()
    admin.get_by_role("button", name="Assign", exact=True).click()
    expect(admin.get_by_role("region", name="<b>Evening</b>")).to_contain_text("0 of 2 readings finished")
    assert len(work.assignments()) == 1

    page = open_page(work.reader)
    room.enter(page, work)
    room.start(page)
    page.mouse.move(500, 300)
    admin.reload()
    admin.get_by_role("row", name="Reader A").get_by_role("link", name="Watch").click()
    expect(admin.get_by_test_id("gaze")).to_be_visible()
    expect(page.get_by_test_id("gaze")).to_have_count(0)
    page.keyboard.press("Space")
    expect(admin.get_by_role("heading", name="The reader has paused")).to_be_visible()


def test_a_study_that_is_opened_in_another_tab_stops_in_the_first(server, open_page, pictures):
    work = room.assign(server, pictures)
    first = open_page(work.reader)
    room.enter(first, work)
    room.start(first)
    second = first.context.new_page()
    second.goto(first.url)
    room.start(second)
    expect(first.get_by_text("You went on reading in another tab.")).to_be_visible()
    assert work.assignments()[0]["state"] == "recording"

    work.reader.delete(f"{work.api}consent/").raise_for_status()
    expect(second.get_by_role("status", name="Recording state")).to_have_text("Not recording")


def test_a_blocked_microphone_is_explained_and_reading_can_go_on_without_it(server, open_page, pictures):
    work = room.assign(server, pictures)
    page = open_page(work.reader)
    page.add_init_script(
        "navigator.mediaDevices.getUserMedia = () => Promise.reject(new DOMException('', 'NotAllowedError'))"
    )
    room.enter(page, work)
    expect(page.get_by_role("alert")).to_contain_text("The browser blocks the microphone")
    expect(page.get_by_role("button", name="Start reading")).to_be_disabled()
    page.get_by_label("Read without dictation").check()
    room.start(page)
    room.finish(page)
    assert server.admin.get(f"{work.api}readings/{work.reading}/").json()["has_audio"] is False
