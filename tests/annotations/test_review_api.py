import re

import pytest

from tests.annotations.builders import label, propose, stored_reading


@pytest.fixture
def reader(client_for):
    return client_for("reader")


@pytest.fixture
def reviewer(client_for):
    return client_for("reviewer")


@pytest.fixture
def reading(project, tmp_path, reader):
    return stored_reading(project, tmp_path / "reading", reader.user)


def test_clients_pull_accepted_labels_only_and_never_the_words(reading, reviewer, client_for, api, act):
    accepted, rejected, _ = propose(reading, label(5, 61, 12), label(10, 30, 30), label(15, 9, 9))
    act(reviewer, accepted, status="accepted", point={"x": 63.5, "y": 11, "slice": 3})
    act(reviewer, rejected, status="rejected")
    client = client_for("read_only")
    pulled = client.get(f"{api}/labels/")
    [row] = pulled.json()["results"]
    assert (row["x"], row["y"], row["slice"], row["finding"]) == (63.5, 11, 3, "mass")
    assert row["provenance"]["proposed_point"] == {"x": 61, "y": 12, "slice": 2}
    assert "Doe" not in pulled.text
    assert client.get(f"{api}/annotations/").status_code == 403
    assert reviewer.get(f"{api}/annotations/counts/").json() == {
        "proposed": 1,
        "accepted": 1,
        "rejected": 1,
        "disputed": 0,
    }


def test_nobody_overwrites_a_change_that_they_have_not_seen(reading, reviewer, client_for, api, act):
    [annotation] = propose(reading, label(5, 61, 12))
    act(reviewer, annotation, status="rejected")
    late = act(client_for("reviewer"), annotation, status="accepted", revision=1)
    assert (late.status_code, late.json()["error"]["code"]) == (409, "conflict")
    [revision] = reviewer.get(f"{api}/annotations/{annotation.id}/revisions/").json()
    assert (revision["before"]["status"], revision["after"]["status"]) == ("proposed", "rejected")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"status": "accepted"}, "Place the point"),
        ({"point": {"x": 12, "y": 70, "slice": 0}}, "outside the image"),
        ({"point": {"x": 12, "y": 7, "slice": 6}}, "outside the image"),
        ({"point": {"x": "NaN", "y": 7, "slice": 0}}, "outside the image|valid number"),
        ({"finding": "Normal"}, "whole study"),
        ({"stauts": "rejected"}, "Did you mean status"),
    ],
)
def test_a_change_that_would_make_a_wrong_label_is_refused(reading, reviewer, act, change, cause):
    [annotation] = propose(reading, label(5))
    assert re.search(cause, act(reviewer, annotation, **change).json()["error"]["message"])
    assert not annotation.revisions.exists()


def test_readers_are_blind_to_each_other_and_do_not_review(reading, reader, client_for, api, act):
    [annotation] = propose(reading, label(5, 61, 12))
    act(client_for("reviewer"), annotation, status="accepted")
    other = client_for("reader")
    assert len(reader.get(f"{api}/annotations/").json()["results"]) == 1
    assert other.get(f"{api}/annotations/").json()["results"] == []
    assert other.get(f"{api}/labels/").status_code == 403
    assert act(reader, annotation, status="rejected").status_code == 403
    assert act(client_for("admin"), annotation, "confirm").status_code == 403


def test_confirmed_is_not_accepted_unless_the_project_says_so(reading, reader, reviewer, client_for, api, act):
    first, second, rejected = propose(reading, label(5, 61, 12), label(10, 30, 30), label(15, 9, 9))
    assert act(reader, first, "confirm").json()["status"] == "proposed"
    client_for("admin").patch(f"{api}/labelling/", {"confirmation_accepts": True})
    assert act(reader, second, "confirm").json()["status"] == "accepted"
    assert act(reader, second, "confirm", confirmed=False).json()["status"] == "proposed"
    act(reviewer, rejected, status="rejected")
    assert act(reader, rejected, "confirm").json()["status"] == "rejected"


def test_a_reader_marks_a_study_normal_once_and_can_take_it_back(reading, reader, reviewer, api, act):
    for _ in range(2):
        marked = reader.post(f"{api}/annotations/normal/", {"reading": reading.id}).json()
    assert (marked["finding"], marked["x"], marked["status"]) == ("normal", None, "proposed")
    [mark] = propose(reading)
    assert act(reader, mark, "confirm", confirmed=False).json()["status"] == "rejected"
    assert act(reader, mark, "confirm").json()["status"] == "proposed"
    assert act(reviewer, mark, status="accepted").json()["status"] == "accepted"


def test_pages_take_the_same_queries_however_long(reading, reviewer, api, django_assert_max_num_queries):
    propose(reading, *(label(time / 2, time, 12) for time in range(40)))
    with django_assert_max_num_queries(4):
        assert len(reviewer.get(f"{api}/annotations/").json()["results"]) == 40
