"""An annotator's work on imported labels: keys, drawing, the grid, two people, and losing the server."""

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.harness.services import wait_until

COLUMNS, ROWS = 120, 80


class Desk:
    """A project with one non-square picture and proposals on it."""

    def __init__(self, server, folder, count):
        self.server, self.project = server, server.new_project()
        self.api = f"projects/{self.project['id']}"
        Image.fromarray(np.random.default_rng(0).integers(40, 90, (ROWS, COLUMNS), np.uint8)).save(folder / "a.png")
        server.admin.post(f"{self.api}/uploads/direct/", files={"file": ("a.png", (folder / "a.png").read_bytes())})
        server.finished_jobs(self.project)
        [series] = server.admin.everything(f"{self.api}/series/")
        new = {"series": series["id"], "finding": "mass"}
        for index in range(count):
            point = {"x": 10 + 4 * index, "y": 20, "slice": 0}
            added = server.admin.post(f"{self.api}/annotations/", json=new | {"point": point}).json()
            self.edit(added, status="proposed")

    def edit(self, label, **change):
        change["revision"] = label["revision"]
        self.server.admin.post(f"{self.api}/annotations/{label['id']}/review/", json=change).raise_for_status()

    def labels(self):
        return self.server.admin.everything(f"{self.api}/annotations/")

    def statuses(self):
        return [label["status"] for label in self.labels()]

    def open(self, page, query=""):
        page.goto(f"/projects/{self.project['id']}/review?order=dictated&{query}")
        return page


@pytest.fixture
def desk(server, tmp_path):
    return lambda count: Desk(server, tmp_path, count)


def ready(page):
    expect(page.locator("figure[aria-busy=false]")).to_be_visible()
    return page


def saved(page):
    expect(page.get_by_text("All saved")).to_be_visible()


def drag(page, *pixels):
    figure = page.locator("figure")
    corner, (left, top, width, height) = figure.bounding_box(), map(float, figure.get_attribute("data-rect").split(","))
    for step, (x, y) in enumerate(pixels):
        page.mouse.move(corner["x"] + left + (x + 0.5) * width / COLUMNS, corner["y"] + top + (y + 0.5) * height / ROWS)
        if step == 0:
            page.mouse.down()
    page.mouse.up()


def test_keys_decide_rename_comment_and_undo(server, desk, open_page):
    work = desk(12)
    page = ready(work.open(open_page(server.admin)))
    for key in "aruf":
        page.keyboard.press(key)
    page.keyboard.type("Nodule\n")
    page.keyboard.press("c")
    page.keyboard.type("<b>vessel?</b>\n")
    expect(page.get_by_role("log")).to_contain_text("<b>vessel?</b>")
    for _ in range(11):
        expect(page.get_by_test_id("status")).to_have_text("Proposed")
        page.keyboard.press("a")
    expect(page.get_by_text("All done")).to_be_visible()
    saved(page)
    assert work.statuses() == ["accepted"] * 12
    assert [label["finding"] for label in work.labels()[:3]] == ["mass", "nodule", "mass"]


def test_a_mask_is_painted_and_erased_and_a_box_is_added(server, desk, open_page):
    work = desk(1)
    page = ready(work.open(open_page(server.admin)))
    for key in "d,,,,":
        page.keyboard.press(key)
    drag(page, (90, 10), (90, 14), (97, 14))
    page.keyboard.press("e")
    drag(page, (93, 12), (93, 16))
    for key in "nb":
        page.keyboard.press(key)
    drag(page, (40, 70), (22, 61))
    saved(page)
    painted, boxed = work.labels()
    runs = server.admin.get(f"{work.api}/annotations/{painted['id']}/mask/").json()["runs"]
    assert runs == [*([0, row, 90, 1] for row in range(10, 14)), [0, 14, 90, 3], [0, 14, 94, 4]]
    assert [boxed["outline"][edge] for edge in ("x_min", "y_min", "x_max", "y_max")] == [22, 61, 40, 70]
    page.reload()
    expect(page.get_by_test_id("label-mask")).to_be_visible()


def test_the_grid_accepts_all_but_those_left_out(server, desk, open_page):
    work = desk(5)
    page = work.open(open_page(server.admin), "view=grid")
    expect(page.get_by_role("button", name="Accept 5")).to_be_visible()
    for key in ("j", "Space", "a"):
        page.keyboard.press(key)
    saved(page)
    assert work.statuses() == ["accepted", "proposed", "accepted", "accepted", "accepted"]
    page.keyboard.press("u")
    wait_until(lambda: work.statuses() == ["proposed"] * 5, "the undo", 30)


def test_the_grid_runs_out_and_undo_brings_the_last_screenful_back(server, desk, open_page):
    page = desk(20).open(open_page(server.admin), "view=grid")
    for count in (18, 2):
        page.get_by_role("button", name=f"Accept {count} A").click()
    expect(page.get_by_text("The grid is empty")).to_be_visible()
    page.keyboard.press("u")
    expect(page.get_by_role("button", name="Accept 2 A")).to_be_visible()
    expect(page.get_by_text("Accepted 18")).to_be_visible()


def test_edits_survive_a_lost_server_a_reload_and_an_expired_sign_in(server, desk, open_page):
    work = desk(3)
    page = ready(work.open(open_page(server.new_member(work.project, "reviewer"))))
    page.route("**/review/", lambda route: route.abort())
    page.keyboard.press("a")
    expect(page.get_by_text("1 edit kept here until the server answers")).to_be_visible()
    page.reload()
    page.unroute("**/review/")
    expect(ready(page).get_by_text("Accepted 1")).to_be_visible()

    cookies = page.context.cookies()
    page.context.clear_cookies(name="sessionid")
    page.keyboard.press("r")
    expect(page.get_by_text("1 edit kept here until you sign in again")).to_be_visible()
    page.context.add_cookies(cookies)
    saved(page)
    assert work.statuses() == ["accepted", "rejected", "proposed"]


def test_someone_elses_change_is_shown_and_not_overwritten(server, desk, open_page):
    work = desk(1)
    page = ready(work.open(open_page(server.new_member(work.project, "reviewer"))))
    expect(work.open(open_page(server.admin)).get_by_text("1 label is with other reviewers")).to_be_visible()
    work.edit(work.labels()[0], status="rejected")
    page.keyboard.press("a")
    expect(page.get_by_text("admin changed this label after you opened it")).to_be_visible()
    expect(page.get_by_test_id("status")).to_have_text("Rejected")
    assert work.statuses() == ["rejected"]


def test_a_double_review_that_disagrees_is_adjudicated(server, desk, open_page):
    work = desk(1)
    server.admin.patch(f"{work.api}/labelling/", json={"double_review": True})
    for key, name in (("a", "First reviewer"), ("r", "Second reviewer")):
        page = ready(work.open(open_page(server.new_member(work.project, "reviewer", name))))
        page.keyboard.press(key)
        saved(page)
    page = ready(work.open(open_page(server.admin), "pile=disputed"))
    expect(page.get_by_text("Second reviewer rejected it")).to_be_visible()
    page.get_by_role("button", name="Agree").first.click()
    saved(page)
    assert work.statuses() == ["accepted"]


def holding(page, pattern):
    """Requests wait until the function that this returns is called."""
    routes = []
    page.route(pattern, lambda route: route.continue_() if routes[:1] == [None] else routes.append(route))

    def release():
        waiting, routes[:] = routes[:], [None]
        for route in waiting:
            route.continue_()

    return release


def test_keys_decide_nothing_before_the_image_shows_or_during_a_stroke(server, desk, open_page):
    work, page = desk(2), open_page(server.admin)
    release = holding(page, "**/frames/**")
    expect(work.open(page).get_by_test_id("status")).to_have_text("Proposed")
    page.keyboard.press("a")
    release()
    ready(page).keyboard.press("d")
    page.locator("figure").hover()
    page.mouse.down()
    page.keyboard.press("r")
    page.mouse.up()
    page.keyboard.press("a")
    saved(page)
    assert [(one["status"], bool(one["outline"])) for one in work.labels()] == [("accepted", True), ("proposed", False)]


def test_a_key_meant_for_the_next_label_leaves_the_last_decision_alone(server, desk, open_page):
    work = desk(9)
    page = ready(work.open(open_page(server.admin)))
    release = holding(page, "**/queue/*")
    for key in "aaaaaaaar":
        page.keyboard.press(key)
    release()
    expect(page.get_by_test_id("status")).to_have_text("Proposed")
    saved(page)
    assert work.statuses() == ["accepted"] * 8 + ["proposed"]


def test_a_typed_finding_is_dropped_by_escape_and_kept_by_a_click_on_accept(server, desk, open_page):
    work = desk(2)
    page = ready(work.open(open_page(server.admin)))
    page.keyboard.type("fzz")
    page.keyboard.press("Escape")
    page.keyboard.type("afzygoma")
    page.get_by_role("button", name="Accept A").click()
    saved(page)
    assert [(one["status"], one["finding"]) for one in work.labels()] == [("accepted", "mass"), ("accepted", "zygoma")]


def test_a_new_label_that_is_undone_or_left_goes_without_a_trace(server, desk, open_page):
    work = desk(3)
    page = ready(work.open(open_page(server.admin)))
    page.keyboard.type("anunnkr")
    expect(page.get_by_role("navigation", name="Labels").get_by_text("Unplaced")).to_have_count(0)
    saved(page)
    assert work.statuses() == ["accepted", "rejected", "proposed"]


def test_an_edit_made_while_a_refusal_comes_back_overwrites_nothing(server, desk, open_page):
    work = desk(1)
    page = ready(work.open(open_page(server.new_member(work.project, "reviewer"))))
    [label] = work.labels()
    work.edit(label, status="rejected")
    release = holding(page, f"**/annotations/{label['id']}/")
    with page.expect_request(f"**/annotations/{label['id']}/"):
        page.keyboard.type("fcyst\n")
    page.keyboard.press("a")
    release()
    expect(page.get_by_test_id("status")).to_have_text("Rejected")
    saved(page)
    assert work.statuses() == ["rejected"]
