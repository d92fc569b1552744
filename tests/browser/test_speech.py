import pytest
from playwright.sync_api import expect


@pytest.fixture(scope="module")
def chest(server, shared_data):
    project = server.new_project()
    server.cli("import", shared_data / "recordings/chest", "--project", project["name"])
    server.finished_jobs(project)
    [reading] = server.admin.everything(f"projects/{project['id']}/readings/")
    return project, reading


def findings(server, project):
    server.finished_jobs(project)
    labels = server.admin.everything(f"projects/{project['id']}/annotations/", origin="dictation")
    return [label["finding"] for label in labels]


def test_a_correction_and_a_new_vocabulary_change_the_labels(server, chest, open_page):
    project, reading = chest
    page = open_page(server.admin)
    page.goto(f"{server.url}/projects/{project['id']}/readings/{reading['id']}")
    panel = page.get_by_role("region", name="Transcript")
    expect(panel.locator("li [data-stance=denied]")).to_have_text("nodule")
    panel.get_by_role("listitem").first.get_by_role("button").first.press("e")
    editor = panel.get_by_label("What was said at")
    editor.fill(editor.input_value().replace("nodule", "<b>scar</b>"))
    editor.press("Enter")
    expect(panel.get_by_role("listitem").first).to_contain_text("<b>scar</b>")
    assert findings(server, project) == []

    panel.get_by_role("button", name="Corrections").click()
    page.get_by_role("button", name="Take back").click()
    editor.fill(editor.input_value().replace("nodule", "scar"))
    editor.press("Enter")
    expect(editor).to_be_hidden()

    page.get_by_role("link", name="Speech").click()
    page.get_by_role("button", name="Presets").click()
    page.get_by_role("menuitem", name="Replace with chest").click()
    page.get_by_role("button", name="Add a finding").click()
    page.keyboard.type("mass")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("alert").filter(has_text="listed twice")).to_be_visible()
    page.get_by_label("Finding 16").fill("fibrosis")
    page.get_by_role("textbox", name="Synonyms of fibrosis").or_(
        page.get_by_role("combobox", name="Synonyms of fibrosis")
    ).fill("scar")
    page.get_by_role("button", name="Save").click()
    page.get_by_role("button", name="Process again").click()
    expect(page.get_by_text("processed with earlier settings")).to_be_hidden(timeout=120_000)
    assert findings(server, project) == ["fibrosis"]


def test_a_sentence_plays_and_missed_words_are_added_at_the_playhead(server, chest, open_page):
    project, reading = chest
    page = open_page(server.admin)
    page.goto(f"/projects/{project['id']}/readings/{reading['id']}")
    panel = page.get_by_role("region", name="Transcript")
    panel.get_by_role("listitem").first.get_by_role("button").first.click()
    page.wait_for_function("document.querySelector('audio').currentTime > 5")
    page.locator("audio").evaluate("""(audio) => new Promise((resolve) => {
        audio.pause();
        audio.currentTime = 2;
        audio.addEventListener("seeked", resolve);
    })""")
    panel.get_by_role("button", name="Add missed words").click()
    panel.get_by_label("What was said at").fill("The heart is normal.")
    page.keyboard.press("Enter")
    expect(panel.get_by_role("listitem").first).to_contain_text("0:02The heart is normal.")
