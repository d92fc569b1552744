import base64
import json

import pytest
from gazemark_client.shapes import Label
from rest_framework.renderers import JSONRenderer

from gazemark.annotations.api.serializers import LabelSerializer
from gazemark.platform import projects
from tests.annotations import builders
from tests.exchange.builders import L_SHAPE, accepted


def test_a_label_is_what_the_schema_says_and_holds_no_words(project, api, client_for, tmp_path):
    reading = builders.stored_reading(project, tmp_path / "reading")
    outlined, plain, proposed = builders.propose(reading, *(builders.label(time, 9, 4) for time in (5, 10, 15)))
    project.annotations.filter(pk=plain.pk).update(provenance={"method": "default", "sentence": "Mrs Doe's mass"})
    labels = [builders.review(outlined, status="accepted", runs=L_SHAPE), builders.review(plain, status="accepted")]
    described = json.loads(JSONRenderer().render(LabelSerializer(labels, many=True).data))
    client = client_for("read_only")
    page = client.get(f"{api}/labels/")
    assert page.json()["results"] == described
    assert b"Doe" not in page.content
    assert described[0].keys() == Label.__annotations__.keys()
    assert [change["label"] for change in client.get(f"{api}/changes/").json()["results"]] == described
    assert client.get(f"{api}/labels/{outlined.id}/").json() == described[0]
    assert client.get(f"{api}/labels/{outlined.id}/mask/").json() == {"runs": L_SHAPE}
    assert client.get(f"{api}/labels/{proposed.id}/").status_code == 404
    assert client_for("reader").get(f"{api}/changes/").status_code == 403


def test_pages_miss_nothing_when_labels_change_between_them(series, api, admin, django_assert_max_num_queries):
    labels = accepted(series, range(7))
    with django_assert_max_num_queries(4):
        page = admin.get(f"{api}/labels/?limit=3").json()
    builders.review(labels[0], status="rejected")
    builders.review(labels[4], finding="cyst")
    seen = page["results"]
    while page["next"]:
        page = admin.get(page["next"]).json()
        seen += page["results"]
    assert [one["id"] for one in seen] == [str(labels[index].id) for index in (0, 1, 2, 3, 5, 6, 4)]


def test_filters_narrow_the_list_to_this_project(series, api, admin, client_for):
    accepted(series, [1], confidence=0.3)
    accepted(series, [2], finding="cyst")

    def found(query):
        return [one["finding"] for one in admin.get(f"{api}/labels/?{query}").json()["results"]]

    assert found("finding=Cyst") == found("min_confidence=0.5") == ["cyst"]
    assert found(f"study={series.study_id}&origin=import&modality={series.modality}") == ["mass", "cyst"]
    assert found("patient=P-NOBODY") == []
    other = projects.create_project(projects.owner(), "Other")
    for route in ("labels", "changes"):
        assert client_for("admin", of=other).get(f"/api/v1/projects/{other.id}/{route}/").json()["results"] == []


@pytest.mark.parametrize(
    ("route", "told"),
    [
        ("labels/?findng=mass", "findng: There is no such parameter. Did you mean finding?"),
        ("labels/?words__contains=Doe", "words__contains: There is no such parameter."),
        ("labels/?finding=mass&finding=cyst", "finding: Give this filter once."),
        ("labels/?min_confidence=high", "min_confidence: Enter a number."),
        ("labels/?cursor=nonsense", "cursor: This is not a cursor"),
        (f"labels/?cursor={base64.b64encode(b'p=yesterday').decode()}", "cursor: This is not a cursor"),
        ("annotations/?unplaced=maybe", "unplaced: Give true or false."),
        ("studies/?modalty=CT", "Did you mean modality?"),
        ("members/?role=admin", "role: There is no such parameter. This route takes cursor, limit."),
        ("changes/?finding=mass", "finding: There is no such parameter."),
        ("changes/?cursor=12", "lies beyond this feed, which ends at 0"),
    ],
)
def test_what_cannot_be_applied_is_refused_by_name(api, admin, route, told):
    answer = admin.get(f"{api}/{route}")
    assert (answer.status_code, answer.json()["error"]["code"]) == (400, "invalid")
    assert told in answer.json()["error"]["message"]
