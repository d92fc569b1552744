import nibabel
import pytest

from gazemark.annotations.proposing import corrections_of, propose_regions
from gazemark.gaze.attention.regions import find_regions
from gazemark.gaze.services import load_recording
from gazemark.studies.coordinates import Voxel
from tests.annotations.builders import RAS_AFFINE, label, propose, review, stored_reading


@pytest.fixture
def reading(project, tmp_path):
    return stored_reading(project, tmp_path / "reading")


def test_a_label_is_proposed_with_its_patient_position_and_provenance(reading):
    [annotation] = propose(reading, label(5, 61.25, 12.5))
    assert annotation.status == "proposed"
    assert annotation.lps == pytest.approx(
        nibabel.affines.apply_affine(RAS_AFFINE, [61.25, 12.5, 2]) * [-1, -1, 1], abs=0.01
    )
    assert [word["text"] for word in annotation.words if word["keyword"]] == ["mass"]
    assert annotation.provenance["gaze_interval"] == [3, 5]
    assert annotation.provenance["speech_model"] == "base"


def test_processing_twice_changes_nothing(reading):
    labels = [label(5, 61, 12), label(5, 20, 50), label(12)]
    first = [(row.id, row.revision, row.x) for row in propose(reading, *labels)]
    assert [(row.id, row.revision, row.x) for row in propose(reading, *reversed(labels))] == first


def test_untouched_proposals_follow_the_new_result(reading):
    moved, _ = propose(reading, label(5, 61, 12), label(12, 30, 30))
    after = propose(reading, label(5.2, 55, 14), label(20, 80, 60))
    assert [(row.x, row.revision) for row in after] == [(55, 2), (80, 1)]
    assert after[0].id == moved.id


def test_decisions_survive_other_words_other_points_and_a_lost_mention(reading):
    accepted, rejected, placed, forgotten = propose(
        reading, label(5, 61, 12), label(10, 30, 30), label(15), label(20, 80, 60)
    )
    review(accepted, status="accepted")
    review(rejected, status="rejected")
    review(placed, point=Voxel(7, 9, 4))
    review(forgotten, status="accepted")
    after = propose(reading, label(7.5, 62, 13, "lesion"), label(10.3, 5, 60), label(15, 44, 44))
    assert [(row.status, row.finding, row.point) for row in after] == [
        ("accepted", "mass", (61, 12, 2)),
        ("rejected", "mass", (30, 30, 2)),
        ("proposed", "mass", (7, 9, 4)),
        ("accepted", "mass", (80, 60, 2)),
    ]


def test_only_accepted_labels_correct_the_tracker(reading):
    accepted, rejected, _ = propose(reading, label(5, 61, 12), label(10, 30, 30), label(15, 9, 9))
    review(accepted, status="accepted", point=Voxel(66, 15, 3))
    review(rejected, status="rejected")
    assert [(one.time, one.point) for one in corrections_of(reading, load_recording(reading))] == [(5, (66, 15, 3))]


def test_a_region_is_proposed_only_while_nothing_is_named_there(reading):
    recording = load_recording(reading)
    regions = find_regions(recording)
    for _ in range(2):
        propose_regions(reading, recording, regions)
    [region] = reading.annotations.all()
    assert (region.origin, region.finding, region.point) == ("attention", "", pytest.approx((20.6, 27.5, 2), abs=0.2))
    propose(reading, label(5, 22, 26))
    propose_regions(reading, recording, regions)
    assert [row.origin for row in reading.annotations.all()] == ["dictation"]
