import io
import re

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from benchmarks.attention_readers import HABITS, write_reading

NODULE = (316, 367)


@pytest.fixture(scope="module")
def project(server, shared_data, tmp_path_factory):
    """The chest recording, and a simulated scanner and driller on the prostate."""
    project, folder = server.new_project(), tmp_path_factory.mktemp("readers")
    server.cli("import", shared_data / "recordings/chest", "--project", project["name"])
    for style in ("scanner", "driller"):
        project[style] = server.new_member(project, "reader", f"Simulated {style}")
        write_reading(folder / style, "prostate", HABITS[style], seconds=40)
        server.cli("import", folder / style, "--project", project["name"], "--reader", project[style].me["username"])
    assert {job["status"] for job in server.finished_jobs(project)} == {"succeeded"}
    rows = server.admin.everything(f"projects/{project['id']}/attention/")
    project["pages"] = {row["reader_name"]: f"/projects/{project['id']}/readings/{row['reading']}" for row in rows}
    return project


def pixel_under(viewport, x, y):
    """The column and row of the chest CT at a point of the viewport."""
    left, top, width, height = map(float, viewport.get_attribute("data-rect").split(","))
    return (x - left) / width * 512, (y - top) / height * 512


def test_the_replay_shows_the_zoomed_slice_with_gaze_words_and_finding(server, project, open_page):
    page = open_page(server.admin)
    page.goto(f"{project['pages']['Unnamed reader 1']}/replay")
    viewport, clock = page.locator("figure[data-slice]"), page.get_by_role("progressbar", name="Timeline")
    expect(viewport).to_have_attribute("data-slice", "0")

    box = clock.bounding_box()
    page.mouse.click(box["x"] + box["width"] * 31.6 / float(clock.get_attribute("aria-valuemax")), box["y"] + 5)
    expect(viewport).to_have_attribute("data-slice", "7")
    assert float(viewport.get_attribute("data-rect").split(",")[2]) / viewport.bounding_box()["width"] == pytest.approx(
        3, abs=0.02
    )
    gaze = page.get_by_test_id("gaze")
    assert pixel_under(viewport, *(float(gaze.get_attribute(axis)) for axis in ("cx", "cy"))) == pytest.approx(
        NODULE, abs=20
    )
    expect(page.get_by_test_id("marker")).to_have_text("nodule")
    expect(page.get_by_label("Dictation").locator("[aria-current=true]")).to_contain_text("nodule in the left")

    page.keyboard.press("k")
    expect(page.get_by_test_id("marker")).to_have_count(0)
    page.keyboard.press("Space")
    expect(page.get_by_test_id("marker")).to_have_text("nodule")
    page.keyboard.press("Space")
    expect(page.get_by_role("button", name="Play")).to_be_visible()
    heard = page.locator("audio").evaluate("audio => audio.currentTime")
    assert heard > 30
    assert float(clock.get_attribute("aria-valuenow")) == pytest.approx(heard, abs=1)


def test_the_heat_map_lies_on_the_nodule_and_the_slider_sets_the_download(server, project, open_page):
    page = open_page(server.admin)
    page.goto(f"{project['pages']['Unnamed reader 1']}/attention")
    viewport = page.locator("figure[data-slice]")
    expect(viewport).to_have_attribute("data-slice", "6")
    page.keyboard.press("a")
    expect(page.locator("svg image")).not_to_have_attribute("href", re.compile("slice="))
    page.locator("svg image").evaluate("image => image.decode()")
    picture = np.asarray(Image.open(io.BytesIO(viewport.screenshot())).convert("RGB"), int)[:, :-30]
    rows, columns = np.nonzero(picture[..., 1] - picture[..., 2] > 120)
    assert pixel_under(viewport, np.median(columns), np.median(rows)) == pytest.approx(NODULE, abs=20)

    page.get_by_role("tab", name="Graphs").click()
    expect(page.get_by_role("img", name="Laplacian error").locator("polyline")).to_have_count(2)
    page.get_by_role("slider", name="Edge ratio").press("Home")
    expect(page.get_by_text("Too few edges to join every node")).to_be_visible()
    kept = int(re.search(r"(\d+) of", page.locator("figcaption", has_text="Sparse").inner_text())[1])
    page.get_by_role("region", name="Attention graph").get_by_role("button", name="Download").click()
    with page.expect_download() as download:
        page.get_by_role("menuitem", name="GraphML").click()
    assert download.value.path().read_text().count("<edge ") == kept

    page.get_by_role("tab", name="Scrolling").click()
    page.get_by_role("img", name="Slice against time").click()
    expect(page).to_have_url(re.compile(r"/replay\?t=(19|20)\."))


def test_a_reviewer_compares_readers(server, project, open_page):
    page = open_page(server.new_member(project, "reviewer"))
    page.goto(f"/projects/{project['id']}/attention")
    expect(page.get_by_role("row", name="Simulated driller")).to_contain_text("Driller 0.")
    expect(page.get_by_role("row", name="Simulated scanner")).to_contain_text("Scanner 0.")
    expect(page.get_by_role("img", name="Each reader's error").locator("circle")).to_have_count(3)
    viewports = page.get_by_role("article").locator("figure[data-slice]")
    expect(viewports).to_have_count(2)
    before = int(viewports.first.get_attribute("data-slice"))
    page.keyboard.press("ArrowUp" if before else "ArrowDown")
    expect(viewports.last).to_have_attribute("data-slice", str(abs(before - 1)))


def test_a_reader_sees_their_own_series_and_nothing_of_another(project, open_page):
    page = open_page(project["driller"])
    page.goto(f"{project['pages']['Simulated driller']}/attention?tab=series")
    expect(page.get_by_role("region", name="Dwell on each series").get_by_role("progressbar")).to_have_count(4)
    expect(page.get_by_role("img", name="Diameter ratio").locator("polyline")).to_have_count(4)
    page.goto(f"{project['pages']['Simulated scanner']}/attention")
    expect(page.get_by_role("heading", name="Not found")).to_be_visible()
