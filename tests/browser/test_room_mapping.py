"""The pointer rests on a spot that a screenshot shows, and the stored gaze must lie on that pixel of the image."""

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser import reading_room as room
from tests.browser.spots import PICTURE_SPOT, spot_in, spot_on_page, spotted_dicom, spotted_picture

REST_MS = 250


@pytest.fixture(scope="module")
def chromium_flags():
    return room.microphone_flags()


@pytest.fixture(scope="module")
def picture(server, tmp_path_factory):
    return room.project_with(server, spotted_picture(tmp_path_factory.mktemp("picture") / "spot.png"))


@pytest.fixture(scope="module")
def prostate(server, shared_data, tmp_path_factory):
    source = shared_data / "volumes/prostate_ProstateX-0218.zip"
    return room.project_with(server, spotted_dicom(source, tmp_path_factory.mktemp("prostate") / "spots.zip"))


def rest_on_spot(page, viewport=0):
    """The pointer is off the images before and after, so all gaze on them is of such a rest."""
    expect(page.locator("figure[aria-busy=true]")).to_have_count(0)
    page.mouse.move(300, 20)
    page.mouse.move(*spot_on_page(page, viewport))
    page.wait_for_timeout(REST_MS)
    page.mouse.move(300, 20)


def gaze_by_view(work):
    """Each view that was pointed at, with the image points of its samples."""
    replay = work.replay()
    gaze = replay["gaze"]
    points, views = np.column_stack([gaze["x"], gaze["y"]]), np.array(gaze["view"])
    return [(replay["views"][view], points[views == view]) for view in np.unique(views)]


def worst_errors_in_series(work):
    errors = {}
    for view, points in gaze_by_view(work):
        series = work.server.admin.get(f"{work.api}series/{view['series']}/").json()
        spot = spot_in(*series["shape"][1:], series["number"])
        errors[view["screen"], series["number"]] = np.hypot(*(points - spot).T).max()
    return errors


def begin(open_page, work, viewports=1, **options):
    page = open_page(work.reader, **options)
    room.enter(page, work)
    expect(page.get_by_role("button", name="Start reading")).to_be_enabled()
    page.mouse.move(300, 20)
    page.keyboard.press("Space")
    room.expect_images(page, viewports)
    return page


@pytest.mark.parametrize("ratio", [1, 1.25, 2])
def test_an_off_centre_target_maps_within_one_pixel_also_zoomed_flipped_and_turned(server, open_page, picture, ratio):
    work = room.assign(server, picture)
    page = begin(open_page, work, device_scale_factor=ratio, viewport={"width": 1284, "height": 724})
    rest_on_spot(page)
    room.redrawn(page, lambda: page.keyboard.press("+"))
    rest_on_spot(page)
    page.keyboard.press("h")
    room.redrawn(page, lambda: page.keyboard.press("t"))
    rest_on_spot(page)
    room.finish(page)

    rests = gaze_by_view(work)
    assert [(view["flip_x"], view["quarter_turns"]) for view, _ in rests] == [(False, 0), (False, 0), (True, 1)]
    assert work.replay()["screens"][0]["width_px"] == 1284 * ratio
    for _, points in rests:
        assert np.hypot(*(points - PICTURE_SPOT).T).max() < 1


def test_a_target_maps_within_one_pixel_in_each_of_four_linked_viewports(server, open_page, prostate):
    work = room.assign(server, prostate)
    page = begin(open_page, work, viewports=4)
    before = [figure.get_attribute("data-slice") for figure in page.locator("figure").all()]
    page.keyboard.press("ArrowDown")
    page.keyboard.press("ArrowDown")
    for viewport, slice_index in enumerate(before):
        expect(page.locator("figure").nth(viewport)).not_to_have_attribute("data-slice", slice_index)
    for viewport in range(4):
        rest_on_spot(page, viewport)
    room.finish(page)

    errors = worst_errors_in_series(work)
    assert len(errors) == 4
    assert max(errors.values()) < 1


def test_a_second_window_joins_the_same_reading_with_its_own_gaze(server, open_page, prostate):
    work = room.assign(server, prostate)
    main = begin(open_page, work, viewports=4)
    with main.expect_popup() as opening:
        main.get_by_role("button", name="Open a window for another monitor").click()
    second = opening.value
    expect(room.warnings(main)).to_contain_text("Screen 2 is not set up")
    second.mouse.move(300, 20)
    second.get_by_role("button", name="Use this screen").press("Enter")
    room.expect_images(second)

    before = second.locator("figure").get_attribute("data-slice")
    main.keyboard.press("ArrowDown")
    main.keyboard.press("ArrowDown")
    expect(second.locator("figure")).not_to_have_attribute("data-slice", before)
    rest_on_spot(main, 1)
    second.keyboard.press("Space")
    expect(main.get_by_role("heading", name="Paused")).to_be_visible()
    expect(second.locator("figure")).to_have_count(0)
    second.keyboard.press("Space")
    room.expect_images(second)
    rest_on_spot(second)
    second.keyboard.press("Shift+Enter")
    expect(main.get_by_role("complementary", name="Labels")).to_be_visible()

    errors = worst_errors_in_series(work)
    assert sorted(screen for screen, _ in errors) == [0, 1]
    assert max(errors.values()) < 1
