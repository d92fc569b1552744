import uuid
from collections import Counter

import pytest

from gazemark.studies.models import Series


@pytest.fixture
def assign(api, client_for, series):
    admin = client_for("admin")

    def post(readers, **options):
        body = {"name": "Heads", "studies": [one.study_id for one in series], "readers": [r.user.pk for r in readers]}
        return admin.post(f"{api}/worklists/", body | options)

    return post


def studies_of(client, api, **query):
    return [row["study"] for row in client.get(f"{api}/assignments/", query).data["results"]]


def test_readers_get_their_studies_in_order_worklist_after_worklist(api, client_for, series, assign):
    readers, ids = [client_for("reader"), client_for("admin")], [one.study_id for one in series]
    assert assign(readers, studies=ids[::-1] + ids[:1]).data["assigned"] == 8
    assign(readers, studies=ids[:2])
    assert studies_of(readers[0], api) == studies_of(readers[1], api, mine=True) == ids[::-1] + ids[:2]
    assert len(studies_of(readers[1], api)) == 12


def test_a_shuffled_worklist_has_an_order_for_each_reader(api, client_for, series, assign):
    readers = [client_for("reader") for _ in range(8)]
    assign(readers, shuffled=True)
    orders = {tuple(studies_of(reader, api)) for reader in readers}
    assert len(orders) > 1
    assert {frozenset(order) for order in orders} == {frozenset(one.study_id for one in series)}


def test_studies_are_shared_out_evenly(api, client_for, assign):
    readers = [client_for("reader") for _ in range(3)]
    assign(readers, readers_per_study=2)
    shares = [studies_of(reader, api) for reader in readers]
    assert sorted(map(len, shares)) == [2, 3, 3]
    assert set(Counter(study for share in shares for study in set(share)).values()) == {2}


def test_a_worklist_that_cannot_be_read_is_refused(client_for, series, assign):
    reader = client_for("reader")
    Series.objects.filter(pk=series[0].pk).update(held=True)
    answers = {
        "readers and admins": assign([client_for("reviewer")]),
        "at least 2 readers": assign([reader], readers_per_study=2),
        "not in this project": assign([reader], studies=[uuid.uuid4()]),
        "1 of the studies": assign([reader]),
    }
    assert [cause in answer.data["error"]["message"] for cause, answer in answers.items()] == [True] * 4


def test_readers_are_blind_to_each_other_and_nobody_records_for_another(api, new_desk, client_for):
    one, other = new_desk(), new_desk()
    start = f"{api}/assignments/{one.assignments[0]}/start/"
    assert studies_of(other.client, api, reader=one.client.user.pk) == []
    assert [client.post(start).status_code for client in (other.client, client_for("admin"))] == [404, 403]
    assert other.client.get(f"{api}/worklists/").status_code == 403


def test_progress_is_counted_and_assignments_are_found_by_state(api, desk, client_for):
    desk.act("start"), desk.act("finish"), desk.act("start", 1)
    [worklist] = client_for("admin").get(f"{api}/worklists/").data["results"]
    assert (worklist["assigned"], worklist["ended"], worklist["readers"][0]["name"]) == (4, 1, str(desk.client.user))
    assert [len(studies_of(desk.client, api, state=s)) for s in ("waiting", "ended", ["waiting", "recording"])] == [
        2,
        1,
        3,
    ]


def test_open_assignments_are_those_not_finished(api, desk, django_assert_max_num_queries):
    desk.act("start"), desk.act("finish"), desk.act("start", 1)
    with django_assert_max_num_queries(5):
        rows = desk.client.get(f"{api}/assignments/", {"open": True}).data["results"]
    assert [row["state"] for row in rows] == ["recording", "waiting", "waiting"]


def test_a_worklist_is_not_withdrawn_under_a_reader_and_its_readings_stay(api, desk, client_for):
    admin, url = client_for("admin"), f"{api}/worklists/{desk.act('start')['worklist']}/"
    assert admin.delete(url).status_code == 409
    desk.act("pause"), desk.was_processed()
    assert admin.delete(url).status_code == 204
    assert (desk.reading.status, desk.was_processed(), studies_of(desk.client, api)) == ("abandoned", True, [])
