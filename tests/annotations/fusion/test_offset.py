import numpy as np
import pytest

from gazemark.annotations.fusion.offset import follow_offset, measured
from gazemark.annotations.label import Correction
from gazemark.gaze.recording import Samples, Target, Track
from gazemark.studies.coordinates import Voxel
from tests.annotations.fusion.scenes import SCREEN, Scene, miss, picture

OFFSET_MM, OFFSET_PX = (15, -10), np.array([12, -8])
PLACES = np.random.default_rng(5).uniform(40, 160, (16, 2))


def read(scene, images):
    for image, place in zip(images, PLACES, strict=False):
        scene.show(image).search(1.5).dwell(place).say("There is a mass.").search(1.5)
    return scene


def test_visible_lesions_reveal_the_offset_for_one_that_is_not():
    label = read(Scene(OFFSET_MM), [*map(picture, PLACES[:6]), picture()]).labels()[-1]
    assert miss(label, PLACES[6]) < 3
    assert label.raw_point[:2] == pytest.approx(PLACES[6] + OFFSET_PX, abs=2.5)


def test_with_no_evidence_no_offset_is_invented():
    (label,) = read(Scene(OFFSET_MM), [picture()]).labels()
    assert miss(label, PLACES[0] + OFFSET_PX) < 3


def test_validation_targets_reveal_the_offset():
    scene = Scene(OFFSET_MM)
    for x, y in [(400, 200), (1500, 200), (960, 540), (400, 900), (1500, 900)]:
        scene.targets.append(Target(scene.time, scene.time + 1.2, x, y))
        # The reader misses the middle one.
        scene.stare(x + 300 * (x == 960), y, 1.2)
    assert miss(read(scene, [picture()]).labels()[0], PLACES[0]) < 3


def test_a_reviewers_corrections_move_the_other_labels():
    scene = read(Scene(OFFSET_MM), [picture() for _ in range(5)])
    before = scene.labels()
    corrections = [Correction(before[k].mentions[0].keyword.start + 0.2, k, Voxel(*PLACES[k], 0)) for k in range(3)]
    after = scene.labels(corrections=corrections)
    assert [label.point for label in after[:3]] == [correction.point for correction in corrections]
    assert miss(after[4], PLACES[4]) < 5 < 12 < miss(before[4], PLACES[4])


def test_a_correction_to_quite_another_place_is_not_taken_for_an_offset():
    scene = read(Scene(), [picture(), picture()])
    after = scene.labels(corrections=[Correction(scene.words[3].start, 0, Voxel(235, 195, 0))])
    assert miss(after[1], PLACES[1]) < 3


def test_blobs_that_agree_on_no_offset_are_ignored():
    turns = np.arange(len(PLACES)) * 2.4
    beside = PLACES + 16 * np.column_stack([np.cos(turns), np.sin(turns)])
    labels = read(Scene(), [picture(centre, radius=6) for centre in beside]).labels()
    assert np.median([miss(label, place) for label, place in zip(labels, PLACES, strict=True)]) < 3


def test_a_pointer_has_no_offset_to_pull_it_to_a_blob():
    image = picture(PLACES[0] + OFFSET_PX, radius=5)
    by_pointer, by_tracker = (read(Scene(source=source), [image]).labels()[0] for source in ("pointer", "file"))
    assert miss(by_pointer, PLACES[0]) < 4 < 10 < miss(by_tracker, PLACES[0])


@pytest.mark.parametrize(
    "truth",
    [lambda t: np.column_stack([t / 100 - 5, 8 - t / 150]), lambda t: np.where(t[:, None] < 1000, [12, 5], [-10, -6])],
    ids=["drift", "new calibration"],
)
def test_the_offset_is_followed_as_it_changes(truth):
    rng, times = np.random.default_rng(0), np.arange(0, 2000, 10.0)
    seen = truth(times) + rng.normal(0, 4, (len(times), 2))
    seen[::5] = rng.uniform(-35, 35, (len(times) // 5, 2))
    evidence = [
        measured(time, np.ones(1), offset[None], np.array([16.0])) for time, offset in zip(times, seen, strict=True)
    ]
    curve, _ = follow_offset(Track(SCREEN, Samples(np.empty(0), np.empty((0, 2)))), evidence[::-1])
    assert np.percentile(np.hypot(*(curve.at(times) - truth(times)).T), 95) < 3
