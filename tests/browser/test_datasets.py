import json
import uuid
import zipfile

from playwright.sync_api import expect

from tests.studies import builders


def test_labels_are_frozen_compared_and_exported(server, open_page, tmp_path):
    project = server.new_project()
    api = f"projects/{project['id']}"
    builders.series(tmp_path / "images/ct")
    builders.picture(tmp_path / "images/unknown.png")
    server.cli("import", tmp_path / "images", "--project", project["name"])
    series = {row["shape"][0]: row["id"] for row in server.admin.everything(f"{api}/series/")}

    def add(slices, finding, **shape):
        body = {"id": str(uuid.uuid4()), "series": series[slices], "finding": finding, **shape}
        server.admin.post(f"{api}/annotations/", json=body).raise_for_status()

    add(4, "mass", runs=[[1, 7, 10, 4], [1, 6, 10, 1]])
    add(1, "nodule", point={"x": 3, "y": 4, "slice": 0})
    page = open_page(server.admin)

    def freeze():
        page.get_by_role("button", name="New version").click()
        page.get_by_label("Name").fill("Gliomas")
        expect(page.get_by_role("alert")).to_contain_text("The patient of 1 study is unknown")
        expect(page.get_by_role("button", name="Freeze")).to_be_disabled()
        page.get_by_label("Split those studies one by one anyway").check()
        page.get_by_role("button", name="Freeze").click()
        expect(page.get_by_text("Before you train on it")).to_be_visible()

    page.goto(f"/projects/{project['id']}/datasets")
    expect(page.get_by_text("No versions yet")).to_be_visible()
    freeze()
    add(4, "cyst", runs=[[3, 1, 1, 2]])
    page.get_by_role("main").get_by_role("link", name="Datasets").click()
    freeze()
    expect(page.get_by_role("region", name="Changes")).to_contain_text("1 added, 0 removed, 0 changed")

    page.get_by_role("button", name="Export", exact=True).click()
    page.get_by_role("radio", name="nnU-Net").click()
    page.get_by_role("button", name="Start export").click()
    expect(page.get_by_text("1 left out. This format needs a mask")).to_be_visible()
    page.get_by_role("main").get_by_role("link", name="Datasets").click()

    guest = open_page(server.new_member(project, "read_only"))
    guest.goto(f"/projects/{project['id']}/exports")
    with guest.expect_download() as download:
        guest.get_by_role("link", name="Download").click()
    assert download.value.suggested_filename == "gliomas-v2-nnunet.zip"
    with zipfile.ZipFile(download.value.path()) as archive:
        dataset = json.loads(archive.read("nnUNet_raw/Dataset501_Gazemark/dataset.json"))
    assert list(dataset["labels"]) == ["background", "cyst", "mass", "nodule"]
    guest.get_by_role("button", name="New export").click()
    expect(guest.get_by_role("radio", name="Recording folders")).to_have_count(0)
    guest.get_by_role("button", name="Start export").click()
    expect(guest.get_by_role("row", name="CSV")).to_contain_text("3 labels")
