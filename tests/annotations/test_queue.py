import uuid
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection, transaction
from django.utils import timezone

from gazemark.annotations.models import Annotation, Claim, LabellingSettings
from tests.annotations.builders import label, propose, review, stored_reading
from tests.harness.services import wait_until


@pytest.fixture
def reading(project, tmp_path):
    return stored_reading(project, tmp_path / "reading")


@pytest.fixture
def take(api):
    return lambda client, count=10, query="", **body: client.post(
        f"{api}/queue/?{query}", {"count": count, **body}
    ).json()


@pytest.fixture
def decide(api):
    def post(client, item, **change):
        return client.post(f"{api}/annotations/{item['id']}/review/", {"revision": item["revision"], **change})

    return post


@pytest.fixture
def double_review(project):
    LabellingSettings.objects.create(project=project, double_review=True)


def test_the_queue_is_ordered_and_filtered_with_unnamed_regions_last(reading, client_for, take):
    *_, region = propose(reading, *(label(3 * n, 20 * n, 9, confidence=c) for n, c in enumerate([0.5, 0.9, 0.2, 0.99])))
    reading.annotations.filter(pk=region.pk).update(origin="attention")
    reviewer = client_for("reviewer")

    def confidences(**options):
        return [item["confidence"] for item in take(reviewer, fresh=True, **options)]

    assert confidences() == [0.9, 0.5, 0.2, 0.99]
    assert confidences(order="uncertain") == [0.2, 0.5, 0.9, 0.99]
    assert confidences(query="max_confidence=0.6") == [0.5, 0.2]


@pytest.mark.django_db(transaction=True)
def test_reviewers_who_ask_at_once_never_get_the_same_label(reading, client_for, take):
    propose(reading, *(label(n / 2, n, 9) for n in range(40)))

    def drain(client):
        taken = [item["id"] for _ in range(4) for item in take(client, 3)]
        connection.close()
        return taken

    with ThreadPoolExecutor(4) as pool:
        taken = [one for some in pool.map(drain, [client_for("reviewer") for _ in range(4)]) for one in some]
    assert len(taken) == len(set(taken)) == 40


def test_a_claim_ends_when_it_is_given_back_or_runs_out(reading, client_for, take, api):
    propose(reading, label(5, 61, 12))
    first, second = client_for("reviewer"), client_for("reviewer")
    assert [len(take(client)) for client in (first, second)] == [1, 0]
    first.delete(f"{api}/queue/")
    assert [len(take(client)) for client in (second, first)] == [1, 0]
    Claim.objects.update(until=timezone.now())
    assert len(take(first)) == 1


def test_two_blind_reviewers_who_agree_accept_a_label(reading, client_for, take, decide, api, double_review):
    [original] = propose(reading, label(5, 61, 12))
    first, second, third = (client_for("reviewer") for _ in range(3))
    [mine] = take(first)
    decide(first, mine, status="accepted", point={"x": 63, "y": 12, "slice": 2})
    [theirs] = take(second)
    assert (theirs["x"], theirs["status"], take(third), take(first, fresh=True)) == (61, "proposed", [], [])
    assert second.get(f"{api}/annotations/{mine['id']}/").status_code == 404
    assert second.get(f"{api}/annotations/{original.id}/verdicts/").json() == []
    assert decide(third, {"id": original.id, "revision": 1}, status="accepted").status_code == 400
    assert first.get(f"{api}/labels/").json()["results"] == []

    theirs = decide(second, theirs, status="accepted").json()
    [accepted] = first.get(f"{api}/labels/").json()["results"]
    assert (accepted["id"], accepted["x"]) == (str(original.id), 63)
    decide(second, theirs, status="proposed")
    assert first.get(f"{api}/labels/").json()["results"] == []
    assert [row.id for row in propose(reading)] == [original.id]


@pytest.mark.parametrize(
    "dissent",
    [{"status": "rejected"}, {"finding": "cyst"}, {"point": {"x": 20, "y": 40, "slice": 2}}],
    ids=["on the decision", "on the finding", "on the place"],
)
def test_a_third_person_settles_a_disagreement(reading, client_for, take, decide, api, double_review, dissent):
    propose(reading, label(5, 61, 12))
    first, second, third = (client_for("reviewer") for _ in range(3))
    decide(first, take(first)[0], status="accepted", comment="It enhances.")
    dissenting = decide(second, take(second)[0], **{"status": "accepted"} | dissent).json()
    assert (take(third), take(first, disputed=True)) == ([], [])
    [disputed] = take(third, disputed=True)
    verdicts = third.get(f"{api}/annotations/{disputed['id']}/verdicts/").json()
    assert [verdict["reviewer"]["id"] for verdict in verdicts] == [str(first.user.id), str(second.user.id)]
    assert [verdict["comments"] for verdict in verdicts] == [["It enhances."], []]
    assert decide(first, disputed, status="accepted").status_code == 400
    assert decide(third, disputed, status="accepted").json()["status"] == "accepted"
    assert decide(second, dissenting, status="rejected").status_code == 409


def test_an_added_label_needs_its_second_reviewer_too(reading, client_for, take, decide, api, double_review):
    first, second = client_for("reviewer"), client_for("reviewer")
    new = {"series": reading.series.get().id, "finding": "cyst", "point": {"x": 70, "y": 8, "slice": 4}}
    added = first.post(f"{api}/annotations/", new | {"finding": "mass"}).json()
    [early] = take(second)
    decide(first, added, finding="cyst")
    assert decide(second, early, status="accepted").status_code == 409
    assert (first.get(f"{api}/labels/").json()["results"], take(first)) == ([], [])
    decide(second, take(second, fresh=True)[0], status="accepted")
    assert [one["finding"] for one in first.get(f"{api}/labels/").json()["results"]] == ["cyst"]


def test_an_undone_decision_is_its_reviewers_again(reading, client_for, take, decide):
    propose(reading, label(5, 61, 12))
    first, second, edit = client_for("reviewer"), client_for("reviewer"), uuid.uuid4()
    decide(first, decide(first, take(first)[0], id=edit, status="accepted").json(), undo=edit)
    assert take(second) == []


def test_the_grid_claims_only_what_it_can_show(reading, client_for, take):
    plain, unnamed, disputed, masked, _ = propose(reading, *(label(3 * n, 20 * n, 9) for n in range(4)), label(20))
    review(masked, runs=[[2, 9, 60, 4]])
    reading.annotations.filter(pk=unnamed.pk).update(finding="")
    reading.annotations.filter(pk=disputed.pk).update(dispute="readers")
    assert [item["id"] for item in take(client_for("reviewer"), plain=True)] == [str(plain.id)]
    assert len(take(client_for("reviewer"))) == 4


def test_labels_on_a_held_image_go_to_admins_alone(reading, client_for, take):
    propose(reading, label(5, 61, 12))
    reading.series.update(held=True)
    assert [len(take(client_for(role))) for role in ("reviewer", "admin")] == [0, 1]


@pytest.mark.parametrize("mover", ["processing", "an admin"])
def test_two_who_agree_do_not_bring_back_an_older_place(reading, client_for, take, decide, double_review, mover):
    [original] = propose(reading, label(5, 61, 12))
    first, second = client_for("reviewer"), client_for("reviewer")
    [stale], _ = take(first), take(second)
    if mover == "processing":
        propose(reading, label(5, 20, 50))
    else:
        review(original, point=original.point._replace(x=20, y=50))
    assert decide(first, stale, status="accepted").status_code == 409
    for client in (first, second):
        decide(client, take(client, fresh=True)[0], status="accepted")
    assert list(reading.annotations.values_list("status", "x")) == [("accepted", 20)]


def test_a_third_verdict_is_refused_and_not_dropped_in_silence(reading, client_for, take, decide, double_review):
    propose(reading, label(5, 61, 12))
    late, *others = (client_for("reviewer") for _ in range(3))
    [held_too_long] = take(late)
    Claim.objects.update(until=timezone.now())
    for client in others:
        decide(client, take(client)[0], status="accepted")
    assert "Two others" in decide(late, held_too_long, status="rejected").json()["error"]["message"]


@pytest.mark.django_db(transaction=True)
def test_deciding_does_not_deadlock_with_a_queue_that_passes_the_claim_on(reading, client_for, take, decide):
    propose(reading, label(5, 61, 12))
    slow, other = client_for("reviewer"), client_for("reviewer")
    [item] = take(slow)
    Claim.objects.update(until=timezone.now())

    def accept():
        try:
            return decide(slow, item, status="accepted").status_code
        finally:
            connection.close()

    def someone_waits():
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1 FROM pg_locks WHERE pg_backend_pid() = ANY(pg_blocking_pids(pid))")
            return cursor.fetchone()

    with ThreadPoolExecutor(1) as pool, transaction.atomic():
        take(other)
        answer = pool.submit(accept)
        wait_until(someone_waits, "the decision to reach its claim", 30)
    assert (answer.result(), Annotation.objects.get().status) == (200, "accepted")
