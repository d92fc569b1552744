import json
import re

from click.testing import CliRunner
from playwright.sync_api import expect

from gazemark.cli import main
from gazemark.gaze.folder.manifest import Manifest
from tests.gaze.readers.exports import smi


def downloaded(page, name, folder):
    with page.expect_download() as download:
        page.get_by_role("link", name=name).click()
    download.value.save_as(folder / name)
    return folder / name


def test_files_are_previewed_and_a_mapping_made_here_works_elsewhere(server, open_page, shared_data, tmp_path):
    page = open_page(server.admin)
    page.goto(f"/projects/{server.new_project()['id']}/tracker-files")
    choose = page.get_by_label("Tracker file", exact=True).set_input_files

    choose(shared_data / "trackers/eyelink_eyelinker/mono500.asc.gz")
    expect(page.get_by_text("EyeLink ASC", exact=True)).to_be_visible()
    expect(page.get_by_text("1,834", exact=True)).to_be_visible()
    choose(shared_data / "trackers/pupil_core/gaze_positions.csv")
    expect(page.get_by_role("alert")).to_contain_text("surface-mapped export")

    (tmp_path / "smi.txt").write_text(smi())
    choose(tmp_path / "smi.txt")
    expect(page.get_by_text("250 Hz")).to_be_visible()
    first_fixation = page.get_by_role("img", name="The gaze on the screen").locator("circle").first
    page.get_by_role("combobox", name="Origin").click()
    page.get_by_role("option", name="Bottom left").click()
    expect(first_fixation).to_have_attribute("cy", re.compile(r"^77[89]"))

    mapping = downloaded(page, "mapping.json", tmp_path)
    options = ["--screen=1920x1080", f"--mapping={mapping}", f"--out={tmp_path / 'out.csv'}"]
    CliRunner().invoke(main, ["gaze", "convert", str(tmp_path / "smi.txt"), *options], catch_exceptions=False)
    assert (tmp_path / "out.csv").read_text().splitlines()[1:3] == ["0.0,400.0,779.0", "0.004,402.0,778.0"]
    manifest = Manifest.load(downloaded(page, "recording.json", tmp_path))
    assert manifest.mapping.model_dump(exclude_unset=True) == json.loads(mapping.read_text())
    assert (manifest.gaze, manifest.audio_start) == ("smi.txt", 9000)
