import pytest
from django.core.files.storage import default_storage
from hypothesis import given
from hypothesis import strategies as st

from gazemark.annotations.models import Annotation
from gazemark.datasets import rows
from gazemark.datasets.models import DatasetVersion
from gazemark.datasets.splits import Splitter
from gazemark.platform.errors import InputError
from gazemark.studies.models import Patient, Series
from gazemark.studies.privacy.pseudonyms import Pseudonyms
from tests.datasets.builders import L_MASK


def table(scene, version):
    return scene.lines("exports/table/", format="jsonl", version=version["id"])


def test_later_changes_never_reach_a_version_and_the_difference_names_them(scene):
    series = scene.ct()
    moved, retracted, kept = scene.label(series), scene.label(series, finding="cyst"), scene.label(series, mask=L_MASK)
    first = scene.freeze()
    before = table(scene, first)

    Annotation.objects.filter(pk=moved.pk).update(x=9)
    Annotation.objects.filter(pk=retracted.pk).update(status="rejected")
    added = scene.label(series, finding="nodule")
    second = scene.freeze()
    Patient.objects.update(pseudonym="P-MANIFEST")

    assert table(scene, first) == before
    assert {row["id"] for row in before} == {str(label.pk) for label in (moved, retracted, kept)}
    assert (second["number"], second["content_hash"] != first["content_hash"]) == (2, True)
    difference = scene.client.get(f"{scene.api}/datasets/{second['id']}/difference/", {"since": first["id"]}).json()
    assert {change["id"]: (change["change"], change["aspects"]) for change in difference["first_changes"]} == {
        str(moved.pk): ("changed", ["position"]),
        str(retracted.pk): ("removed", []),
        str(added.pk): ("added", []),
    }
    assert [difference[count] for count in ("added", "removed", "changed", "moved_split")] == [1, 1, 1, 0]
    assert scene.lines(f"datasets/{second['id']}/changes/", since=first["id"]) == difference["first_changes"]


def test_the_same_content_has_the_same_hash_and_counts_however_it_is_cut_up(scene, monkeypatch):
    one, other, normal, also_shown = scene.ct(), scene.ct("A", "second"), scene.ct("B"), scene.ct("B", series=4)
    labels = [scene.label(series, (x, 2, 1)) for series in (one, other) for x in range(3)]
    scene.normal(normal, reading=scene.reading(normal, also_shown))
    first = scene.freeze()
    Annotation.objects.filter(pk=labels[0].pk).update(revision=3)
    monkeypatch.setattr(rows, "FRAME_ROWS", 2)
    second = scene.freeze(name="Again")

    assert (second["content_hash"], second["summary"]) == (first["content_hash"], first["summary"])
    assert first["summary"]["splits"]["train"] == {"labels": 6, "studies": 3, "patients": 2, "negatives": 1}
    assert table(scene, second) == table(scene, first)


def test_only_accepted_labels_unless_asked_otherwise(scene):
    series = scene.ct()
    for status in ("accepted", "proposed", "rejected"):
        scene.label(series, status=status)
    scene.label(series, status="proposed", finding="", origin="attention")

    assert [row["status"] for row in table(scene, scene.freeze())] == ["accepted"]
    loose = scene.freeze(selection={"proposed": True})
    assert sorted(row["status"] for row in table(scene, loose)) == ["accepted", "proposed"]
    assert b"nobody has reviewed" in scene.get(f"datasets/{loose['id']}/card/")


def test_each_filter_narrows(scene):
    series, other = scene.ct(), scene.ct("B", Modality="MR")
    scene.label(series, finding="cyst", confidence=0.2, reading=scene.reading(series, simulated=True))
    scene.label(other, origin="person", reading=scene.reading(other, reader=scene.client.user))
    for selection in (
        {"findings": ["mass"]},
        {"origins": ["person"]},
        {"readers": [scene.client.user.pk]},
        {"studies": [other.study_id]},
        {"modalities": ["MR"]},
        {"min_confidence": 0.5},
        {"simulated": False},
    ):
        assert scene.freeze(selection=selection)["summary"]["findings"] == {"mass": 1}, selection


def test_only_a_persons_uncontradicted_mark_is_a_negative(scene):
    normal, shown, unseen = (scene.ct("normal", series=number) for number in (1, 2, 3))
    scene.normal(normal, reading=scene.reading(normal, shown))
    scene.label(normal, status="rejected")
    scene.reading(scene.ct("silent"))
    scene.normal(scene.ct("unaccepted"), status="proposed", origin="model")
    for status in ("accepted", "proposed"):
        scene.normal(scene.ct(status))
        scene.label(scene.ct(status, series=4), finding="cyst", status=status)

    for selection in ({}, {"findings": ["mass"]}, {"proposed": True}):
        version = scene.freeze(selection=selection)
        negatives = {row["series_id"] for row in table(scene, version) if row["finding"] == "normal"}
        assert negatives == {str(normal.pk), str(shown.pk)}
        assert (version["summary"]["negatives"], version["summary"]["left_out"]["contradicted"]) == (1, 2)
    assert str(unseen.pk).encode() not in scene.get("exports/table/", format="csv")


def test_unknown_patients_are_said_before_anything_is_split(scene):
    scene.label(scene.picture())
    preview = scene.client.post(f"{scene.api}/datasets/preview/", {}).json()
    assert (preview["labels"], preview["studies_without_patient"]) == (1, 1)
    for kind, body in (("datasets", {"name": "First"}), ("exports", {"format": "yolo"})):
        refused = scene.client.post(f"{scene.api}/{kind}/", body)
        assert (refused.status_code, preview["patient_warning"] in refused.json()["error"]["message"]) == (409, True)
    assert not DatasetVersion.objects.exists()

    version = scene.freeze(allow_unknown_patients=True)
    assert b"patient is unknown: 1" in scene.get(f"datasets/{version['id']}/card/")


def test_an_unknown_patient_who_arrives_while_the_job_waits_stops_it(scene):
    scene.label(scene.ct())
    waiting = scene.client.post(f"{scene.api}/datasets/", {"name": "First"}).json()
    assert scene.client.get(f"{scene.api}/datasets/{waiting['id']}/card/").status_code == 409
    scene.label(scene.picture())
    with pytest.raises(InputError, match="nothing was split"):
        scene.run_jobs()


def test_a_patient_keeps_one_split_as_data_grows(scene):
    def splits():
        return {(row["patient"], row["split"]) for row in table(scene, scene.freeze(validation=0.3, test=0.3))}

    for patient in "ABCD":
        scene.label(scene.ct(patient, heights=[0]))
    before = splits()
    for patient in "ABCDEF":
        scene.label(scene.ct(patient, "later", heights=[0]))
    after = splits()
    assert (len(before), len(after), before < after) == (4, 6, True)


def test_shares_are_met_and_depend_on_the_projects_key():
    names = [f"P-{number}" for number in range(4000)]
    one, other = ([Splitter(Pseudonyms(key), 0.1, 0.2).split_of(name) for name in names] for key in (b"a", b"b"))
    assert [one.count(split) / 4000 for split in ("validation", "test")] == pytest.approx([0.1, 0.2], abs=0.02)
    assert one != other


@given(st.text(), st.floats(0, 0.5), st.floats(0, 0.5))
def test_the_validation_share_does_not_touch_the_test_set(name, one, other):
    assert len({Splitter(Pseudonyms(b"key"), share, 0.3).split_of(name) == "test" for share in (one, other)}) == 1


def test_the_card_names_simulated_readings_and_keeps_text_as_text(scene):
    series = scene.ct()
    reading = scene.reading(series, simulated=True)
    scene.label(series, finding="<img src=x> | mass", reading=reading)
    version = scene.freeze()
    card = scene.get(f"datasets/{version['id']}/card/").decode()
    for expected in (version["content_hash"], "Simulated readings: 1", str(reading.pk), r"\<img src=x\> \| mass"):
        assert expected in card
    assert "Doe" not in card


@pytest.mark.parametrize(
    "body",
    [
        {"selection": {"finding": "mass"}},
        {"selection": {"findings": ["absent"]}},
        {"selection": []},
        {"validation": 0.6, "test": 0.6},
        {"test": "nan"},
        {"name": ""},
    ],
)
def test_bad_requests_make_nothing(scene, body):
    scene.label(scene.ct(heights=[0]))
    assert scene.client.post(f"{scene.api}/datasets/", {"name": "First"} | body).status_code == 400
    assert not DatasetVersion.objects.exists()


def test_a_version_keeps_its_images_until_it_is_deleted(scene, django_capture_on_commit_callbacks):
    series = scene.ct()
    label = scene.label(series)
    version = scene.freeze()
    scene.export("csv", version)
    label.delete()
    assert scene.client.delete(f"{scene.api}/series/{series.pk}/").status_code == 409
    assert scene.client.patch(f"{scene.api}/datasets/{version['id']}/", {"name": "Other"}).status_code == 405

    with django_capture_on_commit_callbacks(execute=True):
        assert scene.client.delete(f"{scene.api}/datasets/{version['id']}/").status_code == 204
    assert default_storage.listdir("datasets") == ([], [])
    assert scene.client.delete(f"{scene.api}/series/{series.pk}/").status_code == 204
    scene.label(scene.ct("B"))
    assert scene.freeze()["number"] == 2
    scene.project.delete()
    assert not Series.objects.exists()
