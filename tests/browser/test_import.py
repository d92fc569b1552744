import json
import shutil

import numpy as np
import pytest
from playwright.sync_api import expect

from gazemark.demo import write_demo
from tests.browser.viewing import write_series
from tests.harness.server import running_server
from tests.studies.orthanc import running_orthanc


@pytest.fixture
def project(server):
    return server.new_project()


@pytest.fixture
def page(server, project, open_page):
    page = open_page(server.admin)
    page.goto(f"/projects/{project['id']}/import")
    expect(page.get_by_text("Drop files or folders here")).to_be_visible()
    return page


def write_ct(folder, slices, side):
    volume = np.random.default_rng(0).integers(0, 1000, (slices, side, side), np.int16)
    write_series(folder, volume)


def drop(page, *paths):
    """As from a file manager, so that the page has to walk the folders itself."""
    box = page.get_by_text("Choose a folder").bounding_box()
    files = {"items": [], "files": [str(path) for path in paths], "dragOperationsMask": 1}
    session = page.context.new_cdp_session(page)
    for step in ("dragEnter", "dragOver", "drop"):
        session.send("Input.dispatchDragEvent", {"type": step, "x": box["x"], "y": box["y"] - 60, "data": files})


def test_a_dropped_folder_is_imported_and_its_bad_file_is_named(page, tmp_path):
    write_ct(tmp_path / "Doe Jane" / "visit" / "ct", 3, 16)
    whole = next((tmp_path / "Doe Jane").rglob("IM*")).read_bytes()
    (tmp_path / "Doe Jane" / "=cut.dcm").write_bytes(whole[:200])
    drop(page, tmp_path / "Doe Jane")

    expect(page.get_by_text("1 new study, 1 new series")).to_be_visible()
    expect(page.get_by_role("tab")).to_have_text(["Failed1", "Imported3"])
    expect(page.get_by_role("cell", name="Doe Jane/=cut.dcm")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download report").click()
    assert '"Doe Jane/=cut.dcm","failed"' in download.value.path().read_text()

    assert "Doe" not in page.evaluate("JSON.stringify([localStorage, sessionStorage, location.href])")
    page.reload()
    expect(page.get_by_role("cell", name="File 1", exact=True)).to_be_visible()
    page.get_by_role("tab", name="Imported").click()
    page.get_by_role("link", name="View", exact=True).first.click()
    expect(page.locator("figure[data-slice='1']")).to_be_visible()


def test_an_interrupted_upload_sends_only_what_is_missing(server, project, page, tmp_path):
    write_ct(tmp_path / "ct", 20, 512)
    page.route("**/chunks/1/", lambda route: route.abort())
    with page.expect_response("**/chunks/0/"):
        page.get_by_label("Folder", exact=True).set_input_files(tmp_path / "ct")
    expect(page.get_by_text("Import of 20 files")).to_be_visible()
    expect(page.get_by_text("The connection is lost")).to_be_visible()
    page.on("dialog", lambda dialog: dialog.accept())
    page.reload()
    expect(page.get_by_text("The upload was interrupted")).to_be_visible()

    page.unroute("**/chunks/1/")
    sent = []
    page.on("request", lambda request: request.method == "PUT" and sent.append(request.url.split("/")[-2]))
    drop(page, tmp_path / "ct")
    expect(page.get_by_role("tab")).to_have_text(["Imported20"])
    assert sent == ["1"]
    assert len(server.admin.everything(f"projects/{project['id']}/uploads/")) == 1


def test_a_recording_leads_to_its_reading_and_a_broken_one_says_why(page, project, tmp_path):
    write_demo(tmp_path / "recording")
    shutil.copytree(tmp_path / "recording", tmp_path / "broken")
    manifest = tmp_path / "broken" / "recording.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"displays": "Doe Jane.csv"}))
    (tmp_path / "broken" / "Doe Jane.csv").write_text("start,end\n0,1\n")
    drop(page, tmp_path / "broken")
    expect(page.locator("[data-job=import]").get_by_role("alert")).to_contain_text("broken/Doe Jane.csv")

    page.get_by_role("link", name="Import more").click()
    drop(page, tmp_path / "recording")
    page.get_by_role("link", name="Open the reading").click()
    page.wait_for_url(f"**/projects/{project['id']}/readings/*")


def test_a_study_is_found_in_an_archive_and_pulled(open_page, tmp_path):
    for patient in ("MRN-1", "MRN-2"):
        write_ct(tmp_path / patient, 2, 16)
    with (
        running_orthanc(tmp_path, list(tmp_path.rglob("IM*"))) as archive,
        running_server(team=False, environment={"GAZEMARK_DICOMWEB_ARCHIVES": json.dumps({"PACS": archive})}) as server,
    ):
        page = open_page(server.admin)
        address = f"/projects/{server.new_project()['id']}/import/archive"
        page.goto(address)
        page.get_by_label("Patient id").fill("MRN-2")
        page.keyboard.press("Enter")
        page.get_by_label("All 1").check()
        page.get_by_role("button", name="Import 1 study").click()
        expect(page.get_by_role("tab")).to_have_text(["Imported2"])

        page.goto(address)
        page.get_by_role("button", name="Search").click()
        expect(page.get_by_label("All 2")).to_be_visible()
        expect(page.get_by_role("row").filter(has_text="Already imported")).to_contain_text("MRN-2")
