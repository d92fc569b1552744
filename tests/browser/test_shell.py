import re

import httpx
from playwright.sync_api import expect


def test_an_admin_invites_a_reader_whose_link_works_once(server, browser, open_page):
    page = open_page(server.admin)
    page.goto("/projects")
    page.get_by_label("Project name").fill("<b>Nodules</b> & more")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Drop files or folders here")).to_be_visible()
    page.get_by_role("link", name="Members").click()
    page.get_by_role("button", name="Add member").click()
    page.get_by_label("Username").fill("two words")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Enter a valid username")).to_be_visible()
    page.get_by_label("Username").fill("invited-reader")
    page.keyboard.press("Enter")
    link = page.get_by_text(re.compile("/sign-in#")).inner_text()

    with browser.new_context() as context:
        invited = context.new_page()
        invited.goto(link)
        expect(invited.get_by_role("button", name="Project: <b>Nodules</b> & more")).to_be_visible()
        assert "#" not in invited.url
        expect(invited.get_by_text("For research, not a medical device.")).to_be_visible()
        expect(invited.get_by_role("link", name="Members")).to_have_count(0)
        invited.goto(page.url)
        expect(invited.get_by_text("Not open to your role")).to_be_visible()
        invited.get_by_role("button", name="Account").click()
        invited.get_by_role("menuitem", name="Sign out").click()
        expect(invited.get_by_text("gazemark sign-in", exact=True)).to_be_visible()
        invited.goto(link)
        expect(invited.get_by_role("alert")).to_contain_text("link")


def test_a_token_made_in_the_browser_works_until_it_is_revoked(server, open_page):
    project = server.new_project()
    page = open_page(server.admin)
    page.goto(f"/projects/{project['id']}/tokens")
    page.get_by_role("button", name="New token").click()
    page.get_by_label("Name").fill("notebook")
    page.keyboard.press("Enter")
    secret, command = (page.get_by_role("dialog").locator("pre").nth(index).inner_text() for index in (0, 1))

    def pull():
        url = re.search(r'"(http\S+)"', command)[1]
        return httpx.get(url, headers={"Authorization": f"Bearer {secret}"}, trust_env=False).status_code

    assert pull() == 200
    page.get_by_role("button", name="Done").click()
    page.get_by_role("button", name="Revoke").click()
    page.get_by_role("dialog").get_by_role("button", name="Revoke").click()
    expect(page.get_by_text("No tokens yet")).to_be_visible()
    assert pull() == 401


def test_shortcuts_are_listed_and_leave_typing_alone(server, open_page):
    project = server.new_project()
    page = open_page(server.admin)
    page.goto(f"/projects/{project['id']}/settings")
    page.get_by_label("Description").press_sequentially("Why?")
    expect(page.get_by_label("Description")).to_have_value("Why?")
    page.get_by_role("heading", name="Settings").click()
    page.keyboard.press("?")
    expect(page.get_by_role("dialog")).to_contain_text("Show these shortcuts")


def test_a_stranger_to_a_project_learns_nothing_of_it(server, open_page):
    project = server.new_project()
    page = open_page(server.new_member(server.new_project(), "admin"))
    page.goto(f"/projects/{project['id']}/studies")
    expect(page.get_by_text("Project not found")).to_be_visible()
