"""A recorded reading becomes reviewed labels that an API client pulls, in both ways to run."""

import csv
import gzip
import json
import re
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import httpx
import pytest
from playwright.sync_api import expect

from tests.harness.server import Server

ROOT = Path(__file__).parents[2]
PROCESSING = 150_000


@pytest.fixture
def installed_demo(tmp_path):
    """`up --demo` in laptop mode, from a wheel installed outside the checkout. It borrows our dependencies."""
    source = tmp_path / "source"
    shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns(".venv", ".git", ".*_cache", "node_modules", "web"))
    (source / "frontend/node_modules").symlink_to(ROOT / "frontend/node_modules")
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=source, check=True)
    shutil.rmtree(source)
    venv.create(tmp_path / "venv")
    python = tmp_path / "venv/bin/python"
    install = [sys.executable, "-m", "uv", "pip", "install", "--no-deps", "--python", python, *tmp_path.glob("*.whl")]
    subprocess.run(install, check=True)
    site = Path(sysconfig.get_path("purelib", "venv", {"base": str(tmp_path / "venv")}))
    borrowed = [path for path in sys.path if path.endswith("site-packages")]
    (site / "borrowed.pth").write_text("\n".join(borrowed))
    server = Server(tmp_path, {}, [str(python.with_name("gazemark"))])
    server.start("--demo")
    yield server
    assert server.stop() == 0
    assert "Traceback" not in server.log.read_text()


def pull(server, project, secret):
    url = f"{server.url}/api/v1/projects/{project}/labels/"
    assert httpx.get(url, trust_env=False).status_code == 401
    return httpx.get(url, headers={"Authorization": f"Bearer {secret}"}, trust_env=False).json()["results"]


def drawn_marker(page):
    expect(page.locator("figure[aria-busy=false]")).to_be_visible()
    box = page.get_by_test_id("marker").bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_the_installed_demo_is_heard_accepted_moved_rejected_and_pulled(installed_demo, browser):
    page = browser.new_page(viewport={"width": 1366, "height": 768})
    page.goto(re.search(r"http\S+/sign-in#\S+", installed_demo.log.read_text())[0])
    page.get_by_role("link", name="Review", exact=True).click()
    panel = page.get_by_role("complementary", name="Label")
    expect(panel).to_contain_text("Simulated", timeout=PROCESSING)
    project = re.search(r"/projects/([^/]+)", page.url)[1]
    proposed = page.request.get(f"{installed_demo.url}/api/v1/projects/{project}/annotations/?origin=dictation")
    first, second, third = sorted(proposed.json()["results"], key=lambda label: -label["confidence"])

    page.keyboard.press("Space")
    page.wait_for_function("document.querySelector('audio').currentTime > 0.3")
    expect(panel.locator("[data-keyword]")).to_contain_text(first["finding"])
    page.keyboard.press("a")

    expect(page.locator("figure")).to_have_attribute("data-slice", str(second["slice"]))
    x, y = drawn_marker(page)
    shown_width = float(page.locator("figure").get_attribute("data-rect").split(",")[2])
    with page.expect_response("**/review/"):
        page.mouse.click(x + 40, y - 25)
    page.keyboard.press("a")

    expect(page.locator("figure")).to_have_attribute("data-slice", str(third["slice"]))
    page.keyboard.press("r")
    expect(page.get_by_text("Rejected 1")).to_be_visible()

    page.goto(f"{installed_demo.url}/projects/{project}/tokens")
    page.get_by_role("button", name="New token").click()
    page.get_by_label("Name").fill("notebook")
    page.keyboard.press("Enter")
    secret = page.get_by_role("dialog").get_by_text(re.compile(r"^gm_\S{30,}$")).inner_text()
    kept, moved = pull(installed_demo, project, secret)
    columns = page.request.get(f"{installed_demo.url}/api/v1/projects/{project}/series/{moved['series']}/")
    scale = columns.json()["shape"][2] / shown_width
    assert (kept["id"], kept["x"], kept["y"]) == (first["id"], first["x"], first["y"])
    assert (moved["x"], moved["y"]) == pytest.approx((second["x"] + 40 * scale, second["y"] - 25 * scale), abs=0.5)
    assert moved["provenance"]["simulated"] is True
    page.close()


def chest_upload(shared_data, **manifest_changes):
    """The shared chest recording with its images beside it, as an upload must have them."""
    folder, images = shared_data / "recordings/chest", next((shared_data / "volumes").glob("chest*.zip"))
    files = {name: (folder / name).read_bytes() for name in ("gaze.csv.gz", "dictation.ogg")}
    files["displays.csv"] = (folder / "displays.csv").read_bytes().replace(b"../../volumes/", b"")
    files["recording.json"] = json.dumps(
        json.loads((folder / "recording.json").read_text()) | manifest_changes
    ).encode()
    return files | {images.name: images.read_bytes()}


def test_the_chest_reading_is_uploaded_accepted_and_pulled_on_postgresql(server, shared_data, open_page, tmp_path):
    project = server.new_project()
    for name, content in chest_upload(shared_data).items():
        (tmp_path / name).write_bytes(content)
    page = open_page(server.admin)
    page.goto(f"/projects/{project['id']}/import")
    page.locator("input[type=file]:not([webkitdirectory])").first.set_input_files(list(tmp_path.iterdir()))
    page.locator("a[href*='/readings/']").first.click(timeout=PROCESSING)
    expect(page.locator("[data-job=attention]")).to_have_attribute("data-status", "succeeded", timeout=PROCESSING)
    page.get_by_role("link", name="Nodule", exact=True).click()
    expect(page.get_by_role("complementary", name="Label")).to_contain_text("nodule in the left")
    drawn_marker(page)
    page.keyboard.press("a")
    expect(page.get_by_text("Accepted 1")).to_be_visible()

    secret = server.admin.post(f"projects/{project['id']}/tokens/", json={"name": "script"}).json()["secret"]
    [label] = pull(server, project["id"], secret)
    [truth] = csv.DictReader((shared_data / "recordings/chest/truth.csv").read_text().splitlines())
    for axis in ("x", "y", "slice"):
        assert int(truth[f"{axis}_min"]) <= label[axis] <= int(truth[f"{axis}_max"])
    assert label["lps"] == pytest.approx([56.2, 86.3, -115.9], abs=12)
    assert label["provenance"]["speech_model"]


@pytest.mark.parametrize(
    ("manifest", "spoilt", "cause"),
    [
        ({"gaze": "gaze.csv"}, {}, "gaze.*(not exist|no such|missing|not found)"),
        ({}, {"dictation.ogg": b"OggS, and then nothing"}, "dictation.ogg"),
        ({}, {"recording.json": b"{'gaze': "}, "recording.json"),
        ({"audio_start": 5000}, {}, "overlap"),
        ({}, {"gaze.csv.gz": gzip.compress(b"time,x,y\n9000,500,400\n9001,510,400\n")}, "overlap"),
    ],
    ids=["a missing file", "unreadable audio", "an unreadable manifest", "audio's clock", "gaze's clock"],
)
def test_a_bad_recording_names_the_cause_and_leaves_nothing(server, shared_data, manifest, spoilt, cause):
    project = server.new_project()
    files = [("file", file) for file in (chest_upload(shared_data, **manifest) | spoilt).items()]
    server.admin.post(f"projects/{project['id']}/uploads/direct/", files=files).raise_for_status()
    [job] = server.finished_jobs(project)
    assert re.search(cause, job["error"], re.IGNORECASE)
    assert [server.admin.everything(f"projects/{project['id']}/{kept}/") for kept in ("studies", "readings")] == [
        [],
        [],
    ]
    assert not [path for path in server.data_dir.rglob("*") if project["id"] in str(path) and path.is_file()]


def test_the_command_imports_a_recording_once(server, shared_data, tmp_path):
    project, chest = server.new_project(), shared_data / "recordings/chest"
    outputs = [server.cli("import", chest, "--project", project["name"].upper()).stdout for _ in range(2)]
    assert ["already" in output for output in outputs] == [False, True]
    assert {job["status"] for job in server.finished_jobs(project)} == {"succeeded"}
    labels = server.admin.everything(f"projects/{project['id']}/annotations/", origin="dictation")
    assert [label["finding"] for label in labels] == ["nodule"]

    (tmp_path / "recording.json").write_text("{}")
    failed = server.cli("import", tmp_path, "--project", "Never made", check=False)
    assert (failed.returncode, "recording.json" in failed.stderr, "Traceback" in failed.stderr) == (1, True, False)
    assert "Never made" not in [one["name"] for one in server.admin.everything("projects/")]
