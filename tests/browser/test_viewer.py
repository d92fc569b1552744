"""The viewport against the pixels that Chromium really puts on the screen."""

import nibabel
import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect
from scipy.spatial.transform import Rotation

from gazemark.studies.coordinates import Geometry, Placement, image_to_screen, screen_to_image
from tests.browser.viewing import (
    PRETEND_GPU,
    address_of,
    drawn,
    image_rect,
    imported,
    screen_pixels,
    write_series,
)
from tests.studies.builders import ORIGIN

ROWS, COLUMNS = 48, 80
GRID = Geometry((1, ROWS, COLUMNS), np.eye(4))
SPOT = np.array([[51.3, 17.6, 0]])
OBLIQUE = Rotation.from_euler("xz", [20, 15], degrees=True).as_matrix().T
RAMP = np.tile(np.linspace(0, 1, COLUMNS), (ROWS, 1))
SMALL = {"width": 1101, "height": 603}


def spot():
    rows, columns = np.mgrid[:ROWS, :COLUMNS]
    return np.rint(1000 * np.exp(-((columns - SPOT[0, 0]) ** 2 + (rows - SPOT[0, 1]) ** 2) / 8)).astype(np.int16)


def write_study(folder):
    """One oblique series with non-square pixels, one at uneven steps in its plane, and one across it."""
    window = {"WindowCenter": 500, "WindowWidth": 1000}
    write_series(folder, [spot()] * 9, range(0, 18, 2), OBLIQUE.T, PixelSpacing=[1.5, 0.8], series=1, **window)
    write_series(folder, [spot()] * 4, [0, 1, 3, 11], OBLIQUE.T, PixelSpacing=[2, 2], series=2)
    write_series(folder, [spot()] * 12, range(-66, 6, 6), OBLIQUE[[0, 2, 1]].T * [1, 1, -1], series=3)


@pytest.fixture(scope="module")
def library(server, tmp_path_factory):
    folder = tmp_path_factory.mktemp("images")
    write_study(folder / "study")
    film = {"PhotometricInterpretation": "MONOCHROME1", "WindowCenter": 2000, "WindowWidth": 4000}
    write_series(folder / "film", [np.uint16(RAMP * 4000)], series=4, **film)
    nibabel.save(nibabel.Nifti1Image(np.float32(RAMP.T[..., None] * 0.004 - 0.001), np.eye(4)), folder / "float.nii")
    Image.fromarray(np.uint8(np.dstack([RAMP, 1 - RAMP, RAMP * 0]) * 255)).save(folder / "colour.png")
    project, series = imported(server, folder)
    names = {1: "oblique", 2: "uneven", 3: "across", 4: "film"}
    return project, {names.get(one["number"]) or ("colour" if one["channels"] == 3 else "float"): one for one in series}


@pytest.fixture
def view(server, library, open_page):
    """`view("film")` opens that series and gives its viewport."""
    project, series = library

    def open_series(name, renderer="software", page=None, **options):
        if page is None:
            page = open_page(server.admin, viewport=SMALL, **options)
            if renderer == "webgl":
                page.add_init_script(PRETEND_GPU)
        page.goto(address_of(project, series[name]))
        viewport = drawn(page, series[name])
        expect(viewport.locator("[data-renderer]")).to_have_attribute("data-renderer", renderer)
        return viewport

    return open_series


def spot_error(viewport, series, ratio=1, **orientation):
    """CSS pixels between the spot on the screen and where the server's mapping puts it."""
    drawn(viewport.page, series)
    brightness = screen_pixels(viewport)[..., 0]
    rows, columns = np.indices(brightness.shape) + 0.5
    seen = np.array([np.average(columns, weights=brightness), np.average(rows, weights=brightness)]) / ratio
    return np.abs(seen - image_to_screen(SPOT, Placement(image_rect(viewport), **orientation), GRID)[0]).max()


def drag(page, start, end, **options):
    page.mouse.move(*start)
    page.mouse.down(**options)
    page.mouse.move(*end, steps=2)
    page.mouse.up(**options)


@pytest.mark.parametrize("ratio", [1, 1.25, 2])
@pytest.mark.parametrize("renderer", ["software", "webgl"])
def test_an_off_centre_spot_is_drawn_where_the_placement_says(view, library, renderer, ratio):
    series = library[1]["oblique"]
    viewport = view("oblique", renderer, device_scale_factor=ratio)
    page, fitted = viewport.page, image_rect(viewport)
    assert fitted.width / fitted.height == pytest.approx((COLUMNS * 0.8) / (ROWS * 1.5))
    assert spot_error(viewport, series, ratio) < 0.6

    drag(page, (500, 300), (500, 240), button="right")
    drag(page, (500, 300), (463, 329), button="middle")
    for key in "htd":
        page.keyboard.press(key)
    expect(page.get_by_role("complementary", name="Details")).to_be_hidden()
    assert spot_error(viewport, series, ratio, flip_x=True, quarter_turns=1) < 0.6
    assert image_rect(viewport).height > 1.3 * fitted.width


@pytest.mark.parametrize("renderer", ["software", "webgl"])
def test_inverted_float_and_colour_images_have_the_right_shades(view, library, renderer):
    low, width = library[1]["float"]["minimum"], library[1]["float"]["window"]["width"]
    assert low == pytest.approx(-0.001)
    # The NIfTI file is stored towards the patient's right and front, so it is shown mirrored both ways.
    cases = {
        "film": (lambda ramp: [1 - ramp] * 3, False),
        "float": (lambda ramp: [ramp * 0.004 / width] * 3, True),
        "colour": (lambda ramp: [ramp, 1 - ramp, 0], False),
    }
    page = None
    for name, (shade, mirrored) in cases.items():
        viewport = view(name, renderer, page)
        page, pixels = viewport.page, screen_pixels(viewport)
        placement = Placement(image_rect(viewport), flip_x=mirrored, flip_y=mirrored)
        for column in (10, 35, 70):
            x, y = image_to_screen(np.array([[column, 20, 0]]), placement, GRID)[0].astype(int)
            assert pixels[y, x] == pytest.approx(255 * np.array(shade(RAMP[0, column])), abs=3), name


def test_a_lost_graphics_card_leaves_a_working_viewer(view, library):
    viewport = view("oblique", "webgl")
    viewport.page.evaluate("lastContext.getExtension('WEBGL_lose_context').loseContext()")
    expect(viewport.locator("[data-renderer=software]")).to_be_attached()
    viewport.page.keyboard.press("v")
    assert spot_error(viewport, library[1]["oblique"], flip_y=True) < 0.6


def test_the_read_out_and_the_letters_follow_a_flip(view, library):
    viewport = view("oblique")
    page = viewport.page
    expect(viewport.locator("[data-edge]")).to_have_text(["AFL", "PHR", "RA", "LP"])
    page.keyboard.press("h")
    expect(viewport.locator("[data-edge]")).to_have_text(["AFL", "PHR", "LP", "RA"])
    page.mouse.move(*image_to_screen(np.array([[51, 18, 0]]), Placement(image_rect(viewport), flip_x=True), GRID)[0])
    position = ORIGIN + np.array([51 * 0.8, 18 * 1.5, 8]) @ OBLIQUE
    expect(page.get_by_test_id("read-out")).to_have_text(
        f"{spot()[18, 51]} HUx 51, y 18LPS {position[0]:.1f}, {position[1]:.1f}, {position[2]:.1f} mm"
    )


def test_zooming_keeps_the_point_under_the_pointer(view, library):
    viewport = view("oblique")
    page, pointer, before = viewport.page, np.array([[620.0, 200.0]]), image_rect(viewport)
    page.mouse.move(*pointer[0])
    page.keyboard.down("Control")
    page.mouse.wheel(0, -100)
    expect(viewport).to_contain_text("122%")
    under = [screen_to_image(pointer, Placement(rect), GRID, 0) for rect in (before, image_rect(viewport))]
    assert under[1] == pytest.approx(under[0], abs=0.01)


def test_linked_viewports_follow_true_slice_positions(view, library):
    first = view("oblique")
    page = first.page
    page.get_by_role("button", name="Four viewports").click()
    uneven, across = drawn(page, library[1]["uneven"]), drawn(page, library[1]["across"])
    page.keyboard.press("Home")
    # 0, 2, 4, 6 and 8 mm among slices at 0, 1, 3 and 11 mm. Even steps would give 0, 1, 1, 2, 2.
    for slice_, nearest in enumerate([{0}, {1, 2}, {2}, {2}, {3}]):
        expect(first).to_have_attribute("data-slice", str(slice_))
        assert int(uneven.get_attribute("data-slice")) in nearest
        page.keyboard.press("ArrowDown")
    expect(across).to_have_attribute("data-slice", "6")
    assert image_rect(uneven).width / (COLUMNS * 2) == pytest.approx(image_rect(first).width / (COLUMNS * 0.8))
    page.keyboard.press("End")
    expect(page.get_by_text("This series ends before the linked position.")).to_be_visible()

    page.keyboard.press("x")
    page.mouse.click(*image_to_screen(np.array([[30, 8, 0]]), Placement(image_rect(first)), GRID)[0])
    # Row 8 is 12 mm along the columns' direction, and that series' slices are ordered against it.
    expect(across).to_have_attribute("data-slice", "9")

    page.keyboard.press("l")
    page.keyboard.press("Home")
    expect(first).to_have_attribute("data-slice", "0")
    expect(uneven).to_have_attribute("data-slice", "3")


def test_a_loaded_series_scrolls_without_the_network(view):
    viewport = view("across")
    page = viewport.page
    expect(viewport.locator("[data-loaded=true]")).to_be_attached()
    page.context.set_offline(True)
    page.keyboard.press("Home")
    viewport.hover()
    for slice_ in range(1, 12):
        page.mouse.wheel(0, 100)
        expect(viewport).to_have_attribute("data-slice", str(slice_))


def test_a_failed_frame_is_reported_and_then_fetched_again(view, library):
    page = view("oblique").page
    page.route("**/frames/*", lambda route: route.abort())
    page.keyboard.press("]")
    expect(page.locator("figure").get_by_role("alert")).to_contain_text("This image could not be loaded")
    assert screen_pixels(page.locator("figure")).max() == 0, "another series must not stand in for it"
    page.unroute("**/frames/*")
    assert screen_pixels(drawn(page, library[1]["uneven"])).max() > 200
