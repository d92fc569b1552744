import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gazemark.annotations.fusion import fuse
from gazemark.annotations.label import GAZE_AMBIGUOUS, GAZE_LOST, GAZE_OFF_IMAGE
from gazemark.gaze.recording import Recording, Samples, Track, View
from gazemark.speech.mentions import find_mentions
from gazemark.speech.words import Word
from gazemark.studies.coordinates import Geometry, Placement, Rect
from tests.annotations.fusion.scenes import FITTED, OBLIQUE, SCREEN, Image, Scene, miss, picture, scan

HERE, THERE = (60, 70), (180, 140)
LEFT, RIGHT = Placement(Rect(0, 100, 960, 800)), Placement(Rect(960, 100, 960, 800))


@pytest.mark.parametrize("rate", [20, 60, 1000])
@pytest.mark.parametrize("lead", [0, 1.5, 3])
def test_the_label_is_where_the_eyes_were_before_the_voice(lead, rate):
    scene = Scene(rate=rate).show(picture()).search(2).dwell(HERE).say("There is a mass.", lead - 1.25).search(5)
    (label,) = scene.labels()
    assert miss(label, HERE) < 4
    assert 1 < label.gaze_interval[0] < 2.2 < 4 < label.gaze_interval[1] < 6
    assert (miss(scene.labels("paper")[0], HERE) < 10) == (lead == 0)


def test_a_long_look_at_something_else_seconds_earlier_does_not_win():
    scene = Scene().show(picture()).dwell(THERE, 3).search(2).dwell(HERE, 1.5).say("There is a mass.").search(3)
    assert miss(scene.labels()[0], HERE) < 4


@pytest.mark.parametrize("value", [220, 20], ids=["bright", "dark"])
def test_of_two_equally_timely_dwells_the_one_on_something_wins(value):
    for disc in (HERE, THERE):
        scene = Scene().show(picture(disc, value=value)).search(2).dwell(HERE, 1.5).dwell(THERE, 1.5)
        assert miss(scene.say("There is a mass.", -0.4).search(3).labels()[0], disc) < 4


def test_a_long_reading_reveals_that_this_reader_leads_by_seconds():
    scene = Scene()
    for number in range(25):
        scene.show(picture(HERE) if number < 24 else picture()).search(1).dwell(HERE, 1.5)
        scene.say("There is a mass.", 2.5).search(1.5)
        (scene.search(1.75) if number < 24 else scene.dwell(THERE, 1.75)).search(1.5)
    assert miss(scene.labels()[-1], HERE) < 4
    scene.words = scene.words[-4:]
    assert miss(scene.labels()[0], THERE) < 4


def test_a_sentence_that_ends_on_the_next_image_belongs_to_the_earlier_one():
    scene = Scene().show(picture(HERE)).search(1).dwell(HERE, 1.5).say("In the frontal lobe I see a mass.", -0.4)
    (label,) = scene.show(picture(THERE)).dwell(THERE, 3).labels()
    assert label.stack == 0
    assert miss(label, HERE) < 4


def test_a_finding_named_soon_after_an_image_appears_belongs_to_it():
    scene = Scene().show(picture(HERE)).dwell(HERE, 4).say("There is a mass.", -2.5)
    scene.show(picture(THERE)).dwell(THERE, 2.4).say("There is a mass.", -1.6).search(1)
    assert [label.stack for label in scene.labels()] == [0, 1]


def test_a_dwell_is_followed_across_slices_and_zoom():
    volume, zoomed = scan(), Placement(Rect(100, -500, 3600, 3000), FITTED.rect)
    scene = Scene().show(volume, 2).dwell(THERE, 0.9)
    for index, placement in [(16, FITTED), (17, FITTED), (18, zoomed), (19, zoomed), (18, zoomed), (20, FITTED)]:
        scene.show(volume, index, placement).dwell(HERE, 0.3)
    (label,) = scene.show(volume, 28).say("There is a mass.", 0).search(3).labels()
    assert miss(label, HERE) < 3
    assert label.point.slice == label.shown_slice == 18


def test_glances_at_one_place_in_two_series_add_up():
    first, second = scan(), scan(affine=OBLIQUE @ [[1, 0, 0, -50], [0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]])
    scene = Scene().show(first, 5, LEFT).show(second, 5, RIGHT, beside=True).dwell(THERE, 1.2, view=0)
    scene.dwell(HERE, 0.6, view=0).dwell((110, 70), 0.9, view=1).say("There is a mass.", -0.75).search(2)
    (label,) = scene.labels()
    assert label.stack == 1
    assert miss(label, (110, 70)) < 4


def test_the_label_goes_to_the_screen_that_was_looked_at():
    scene = Scene().show(picture()).show(picture(), track=1, beside=True)
    scene.dwell(HERE, view=1).say("There is a mass.").dwell(THERE, 5.1, view=0).say("There is a lesion.", -2)
    assert [(label.stack, label.track) for label in scene.labels()] == [(1, 1), (0, 0)]


@settings(max_examples=20)
@given(st.booleans(), st.booleans(), st.integers(0, 3), st.floats(0.6, 1.0))
def test_flips_turns_and_stretch_do_not_move_the_label(flip_x, flip_y, turns, stretch):
    placement = Placement(Rect(350, 60, 1100 * stretch, 950), None, flip_x, flip_y, turns)
    scene = Scene(offset_mm=(7, -5)).show(picture(HERE), 0, placement).search(1).dwell(HERE).say("There is a mass.")
    assert miss(scene.search(2).labels()[0], HERE) < 4


@pytest.mark.parametrize(
    ("behave", "reason"),
    [
        (lambda scene: scene.lose(8), GAZE_LOST),
        (lambda scene: scene.stare(100, 500, 8), GAZE_OFF_IMAGE),
        (lambda scene: [scene.dwell((20 + 50 * (k % 5), 20 + 53 * (k % 4)), 0.25) for k in range(32)], GAZE_AMBIGUOUS),
    ],
    ids=["lost", "off the image", "never resting"],
)
def test_without_a_dwell_the_mention_is_unplaced_not_guessed(behave, reason):
    scene = Scene().show(picture(THERE)).dwell(THERE).show(picture()).dwell(HERE, 0.9).say("There is a mass.", 4.5)
    behave(scene)
    (label,) = scene.labels()
    assert (label.point, label.confidence, label.stack, label.unplaced_because) == (None, 0, 1, reason)


def test_a_rival_dwell_lowers_the_confidence():
    alone = Scene().show(picture(HERE, THERE)).search(2).dwell(HERE, 1.5).search(1.5)
    rivalled = Scene().show(picture(HERE, THERE)).search(2).dwell(HERE, 1.5).dwell(THERE, 1.5)
    sure, unsure = (scene.say("There is a mass.", -0.75).search(3).labels()[0] for scene in (alone, rivalled))
    assert 0 < unsure.confidence < 0.8 * sure.confidence


@pytest.mark.parametrize("count", [0, 1])
def test_a_tracker_that_never_connected_leaves_every_mention_unplaced(count):
    track = Track(SCREEN, Samples(np.ones(count), np.full((count, 2), 500.0)))
    recording = Recording([track], [View(0, 10, 0, 0, FITTED)], [picture()])
    for method in ("default", "paper"):
        labels = fuse(recording, find_mentions([Word("Mass.", 5, 5.4), Word("Infarct.", 500, 500.4)]), method)
        assert [label.point for label in labels] == [None, None]


@pytest.mark.parametrize(
    "pixels",
    [
        np.full((1, 200, 240), np.nan),
        np.zeros((1, 200, 240, 3), np.uint8),
        np.arange(6, dtype=np.int16).reshape(1, 2, 3),
    ],
    ids=["not numbers", "colour", "tiny"],
)
def test_odd_images_leave_the_label_to_the_gaze(pixels):
    image = Image(pixels, Geometry(pixels.shape[:3], np.eye(4), in_patient=False))
    (label,) = Scene().show(image).stare(900, 540, 3).say("There is a mass.").labels()
    assert miss(label, ((pixels.shape[2] - 1) / 2, (pixels.shape[1] - 1) / 2)) < 3
