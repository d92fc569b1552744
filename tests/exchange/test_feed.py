import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection, transaction

from gazemark.exchange.feed import changes_after
from gazemark.exchange.importing.rows import from_json
from gazemark.exchange.importing.storing import import_labels
from gazemark.platform.access import find_access
from gazemark.platform.projects import owner
from tests.annotations.builders import review
from tests.exchange.builders import accepted, point
from tests.harness.services import wait_until


def started(pool, work, *arguments):
    def with_own_connection():
        try:
            return work(*arguments)
        finally:
            connection.close()

    return pool.submit(with_own_connection)


class Mirror:
    """What a client holds that does nothing but follow the feed."""

    def __init__(self, project):
        self.project, self.cursor, self.findings, self.retractions = project, 0, {}, 0

    def catch_up(self):
        more = True
        while more:
            changes, self.cursor, more = changes_after(self.project.pk, self.cursor, 3)
            for change in changes:
                if change["label"]:
                    self.findings[change["id"]] = change["label"]["finding"]
                else:
                    self.retractions += self.findings.pop(change["id"], None) is not None

    def is_true(self):
        return self.findings == dict(self.project.annotations.accepted().values_list("id", "finding"))


def test_a_retraction_tells_only_the_id(series, api, admin):
    kept, taken_back = accepted(series, range(2))
    cursor = admin.get(f"{api}/changes/").json()["cursor"]
    review(taken_back, status="proposed", finding="a second thought")
    review(kept, comment="Changes nothing that clients see")
    retraction = {"sequence": 3, "type": "retracted", "id": str(taken_back.id), "label": None}
    assert admin.get(f"{api}/changes/?cursor={cursor}").json() == {"results": [retraction], "cursor": 3, "more": False}
    assert admin.get(f"{api}/changes/?cursor=3").json() == {"results": [], "cursor": 3, "more": False}


@pytest.mark.django_db(transaction=True)
def test_a_change_that_commits_late_is_not_overtaken(project, series):
    slow, quick = accepted(series, range(2))
    mirror, written, release = Mirror(project), threading.Event(), threading.Event()

    def commit_late():
        with transaction.atomic():
            review(slow, status="rejected")
            written.set()
            release.wait(60)

    def someone_waits():
        with connection.cursor() as cursor:
            return cursor.execute("SELECT count(*) FROM pg_locks WHERE NOT granted").fetchone()[0]

    with ThreadPoolExecutor(2) as pool:
        first = started(pool, commit_late)
        written.wait(60)
        second = started(pool, lambda: review(quick, finding="cyst"))
        wait_until(lambda: second.done() or someone_waits(), "the second writer")
        mirror.catch_up()
        release.set()
        first.result(), second.result()
    mirror.catch_up()
    assert mirror.findings == {quick.id: "cyst"}


@pytest.mark.django_db(transaction=True)
def test_a_follower_of_many_writers_ends_with_the_accepted_labels(project, series):
    labels, mirror = accepted(series, range(48)), Mirror(project)
    mirror.catch_up()

    def write(writer):
        chance = random.Random(writer)
        for step in range(15):
            with transaction.atomic():
                if step % 5 == 4:
                    accepted(series, [100 + 20 * writer + step])
                else:
                    status = chance.choice(["accepted", "rejected", "proposed"])
                    review(labels.pop(), status=status, finding=f"kind {writer} {step}")
                time.sleep(chance.uniform(0, 0.01))
                transaction.set_rollback(chance.random() < 0.15)

    with ThreadPoolExecutor(4) as pool:
        writers = [started(pool, write, writer) for writer in range(4)]
        while not all(writer.done() for writer in writers):
            mirror.catch_up()
        [writer.result() for writer in writers]
    mirror.catch_up()
    assert mirror.is_true()
    assert mirror.retractions > 10


@pytest.mark.django_db(transaction=True)
def test_equal_imports_at_once_add_the_labels_once(project, series):
    batch, access = from_json([point(series, number) for number in range(500)]), find_access(owner(), project.pk)
    with ThreadPoolExecutor(3) as pool:
        imports = [started(pool, import_labels, batch, access) for _ in range(3)]
    assert sorted(one.result().added for one in imports) == [0, 0, 500]
