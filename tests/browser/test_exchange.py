"""In laptop mode, so that imports and webhooks are seen to work on SQLite too."""

import json

import pytest
from gazemark_client import Client, verify_webhook
from playwright.sync_api import expect

from tests.exchange.builders import receiving
from tests.harness.server import running_server
from tests.studies import builders


@pytest.fixture
def receiver():
    with receiving() as started:
        yield started


@pytest.fixture
def laptop(receiver):
    with running_server(team=False, environment={"GAZEMARK_WEBHOOK_HOSTS": receiver.url}) as server:
        yield server


def import_csv(page, text):
    page.get_by_label("Labels file").set_input_files({"name": "mine.csv", "mimeType": "text/csv", "buffer": text})
    page.get_by_role("button", name="Import", exact=True).click()


def test_imported_labels_reach_a_webhook_that_failed_at_first(laptop, receiver, open_page, tmp_path):
    project = laptop.new_project()["id"]
    token = laptop.admin.post(f"projects/{project}/tokens/", json={"name": "Test", "read_only": False}).json()
    client = Client(laptop.url, token["secret"])
    client.upload(builders.picture(tmp_path / "chest.png"))
    page = open_page(laptop.admin)
    page.goto(f"{laptop.url}/projects/{project}/import-labels")
    page.get_by_label("Accept them without review").check()
    import_csv(page, b"image,x,y,finding\nchest.png,3,4,mass\nchest.png,30,4,cyst\n")
    expect(page.get_by_role("alert")).to_contain_text("mine.csv, line 3: The point lies outside the image")
    import_csv(page, b"image,x,y,finding\nchest.png,3,4,mass\nchest.png,13,4,cyst\n")
    expect(page.get_by_role("alert")).to_contain_text("2 labels imported")

    receiver.answers = [503] * 100
    page.get_by_role("link", name="Webhooks").click()
    page.get_by_role("button", name="New webhook").click()
    page.get_by_label("Also send the labels").check()
    page.get_by_label("address").fill(f"{receiver.url}/labels")
    page.get_by_role("button", name="Create").click()
    secret = page.get_by_text("whsec_").inner_text()
    page.get_by_role("button", name="Done").click()
    expect(page.get_by_role("row").last).to_contain_text("The receiver answered 503.")
    expect(page.get_by_role("row").last).to_contain_text("2 changes waiting")
    receiver.answers = []
    expect(page.get_by_role("row").last).to_contain_text("Up to date")
    changes = verify_webhook(secret, *receiver.requests[-1])["data"]["changes"]
    assert [change["label"] for change in changes] == list(client.labels())
    assert json.loads(receiver.requests[0][1])["data"]["changes"] == changes
