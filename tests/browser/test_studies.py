import shutil

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect
from pydicom.data import get_testdata_file

from gazemark.studies.coordinates import Geometry, Placement, image_to_screen
from tests.browser.viewing import address_of, drawn, image_rect, imported, screen_pixels, write_series


@pytest.fixture(scope="module")
def volumes(server, shared_data):
    return imported(server, shared_data / "volumes")


def test_the_prostate_study_is_found_by_keyboard_and_opens_as_four_linked_sequences(server, volumes, open_page):
    page = open_page(server.admin)
    page.goto(f"/projects/{volumes[0]['id']}/studies")
    expect(page.locator("[data-study]")).to_have_count(len({one["study"] for one in volumes[1]}))
    expect(page.get_by_text("is unknown, so a split")).to_be_visible()
    page.keyboard.press("/")
    page.keyboard.type("adc")
    expect(page.locator("[data-study]")).to_have_count(1)
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")

    expect(page.locator("figure [data-corner='top left']")).to_contain_text(["#5", "#9", "#10", "#40"])
    page.keyboard.press("ArrowDown")
    expect(page.locator("figure[data-slice='11']")).to_have_count(4)
    assert len({text.split()[-2] for text in page.locator("[data-corner='top right']").all_inner_texts()}) == 1


def test_the_chest_nodule_is_read_out_at_its_published_position(server, volumes, open_page):
    project, series = volumes
    chest = next(one for one in series if one["modality"] == "CT")
    page = open_page(server.admin)
    page.goto(f"{address_of(project, chest)}&slice=7")
    placement = Placement(image_rect(drawn(page, chest)))
    page.mouse.move(*image_to_screen(np.array([[316, 367, 7]]), placement, Geometry((16, 512, 512), np.eye(4)))[0])
    value, _, position = page.get_by_test_id("read-out").inner_text().splitlines()
    assert -100 < float(value.removesuffix("HU")) < 100
    assert [float(mm) for mm in position[4:-3].split(",")] == pytest.approx([56.2, 86.3, -115.9], abs=1.3)
    page.keyboard.press("3")
    expect(page.locator("figure")).to_contain_text("W 1500 L -600")


def test_a_mask_is_outlined_around_its_own_pixels(server, open_page, tmp_path):
    picture = np.zeros((30, 50), np.uint8)
    picture[4:11, 33:45] = 255
    for name in ("scan.png", "scan_mask.png"):
        Image.fromarray(picture).save(tmp_path / name)
    project, [series] = imported(server, tmp_path)
    page = open_page(server.admin)
    page.goto(address_of(project, series))
    expect(page.get_by_test_id("mask")).to_be_attached()
    page.keyboard.press("t")
    rows, columns = np.nonzero(screen_pixels(drawn(page, series))[..., 0] > 127)
    outline = page.get_by_test_id("mask").evaluate("path => path.getBoundingClientRect().toJSON()")
    edges = [outline[side] for side in ("left", "top", "right", "bottom")]
    assert edges == pytest.approx([columns.min(), rows.min(), columns.max() + 1, rows.max() + 1], abs=1)
    page.keyboard.press("m")
    expect(page.get_by_test_id("mask")).to_have_count(0)


def test_compressed_multi_frame_and_monochrome1_files_are_shown(server, open_page, tmp_path):
    for name in ("MR_small_jp2klossless.dcm", "eCT_Supplemental.dcm", "RG1_J2KI.dcm"):
        shutil.copy(get_testdata_file(name, download=False), tmp_path)
    project, series = imported(server, tmp_path)
    assert len(series) == 3
    page = open_page(server.admin)
    for one in series:
        page.goto(address_of(project, one))
        assert len(np.unique(screen_pixels(drawn(page, one)))) > 100


def test_held_images_reach_others_only_once_an_admin_has_released_them(server, open_page, tmp_path):
    for name in ("first", "second"):
        write_series(tmp_path / name, [np.eye(16, dtype=np.int16)], BurnedInAnnotation="YES")
    project, series = imported(server, tmp_path)
    reviewer = open_page(server.new_member(project, "reviewer"))
    reviewer.goto(address_of(project, series[0]))
    expect(reviewer.get_by_text("These images are held")).to_be_visible()

    page = open_page(server.admin)
    page.goto(f"/projects/{project['id']}/studies")
    page.get_by_role("link", name="Check them").click()
    released = page.locator("figure[data-series]").get_attribute("data-series")
    page.get_by_role("button", name="release").click()
    expect(page.get_by_text("1 series to check")).to_be_visible()
    page.get_by_role("button", name="Delete it").click()
    page.get_by_role("dialog").get_by_role("button", name="Delete").click()
    expect(page.get_by_text("No images are held")).to_be_visible()

    [kept] = server.admin.everything(f"projects/{project['id']}/series/")
    assert kept["id"] == released
    reviewer.goto(address_of(project, kept))
    drawn(reviewer, kept)


def test_original_ids_are_looked_up_and_stay_text_in_a_spreadsheet(server, volumes, open_page):
    page = open_page(server.admin)
    page.goto(f"/projects/{volumes[0]['id']}/studies/look-up")
    page.get_by_role("textbox").fill(" LIDC-IDRI-0001\n\n=1+1\n")
    page.get_by_role("button", name="Look up").click()
    expect(page.get_by_text("Found 1 of 2 values.")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download CSV").click()
    _, found, missing = download.value.path().read_text().splitlines()
    assert found.startswith('"LIDC-IDRI-0001","P-')
    assert missing == '"\'=1+1",,,,,'
