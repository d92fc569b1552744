import numpy as np
import pytest

from gazemark.annotations.fusion import fuse
from gazemark.annotations.label import GAZE_LOST, GAZE_OFF_IMAGE
from gazemark.gaze.recording import Recording, Samples, Track, View
from gazemark.platform.errors import InputError
from gazemark.speech.words import Mention, Word
from tests.annotations.fusion.scenes import FITTED, SCREEN, Scene, picture

LOST = (np.nan, np.nan)


def by_paper(samples):
    track = Track(SCREEN, Samples(np.array([*samples], float), np.array([*samples.values()], float)))
    keyword = Word("mass", 5.0, 5.4)
    recording = Recording([track], [View(0, 10, 0, 0, FITTED)], [picture()])
    (label,) = fuse(recording, [Mention("mass", keyword, (keyword,))], "paper")
    return label


def test_the_point_is_the_mean_of_the_valid_samples_nearest_the_keywords_ends():
    label = by_paper({4.7: (310, 50), 4.9: (800, 240), 5.0: LOST, 5.2: (1400, 900), 5.45: (900, 340), 6: (310, 50)})
    assert label.point == pytest.approx((109.5, 49.5, 0))
    assert label.gaze_interval == (5.0, 5.4)


def test_gaze_beside_the_image_is_not_clamped_onto_it():
    label = by_paper({5.0: (100, 500), 5.4: (120, 500)})
    assert (label.point, label.unplaced_because) == (None, GAZE_OFF_IMAGE)


def test_samples_from_seconds_away_are_not_used():
    label = by_paper({1: (800, 500), 5.0: LOST, 5.4: LOST, 9: (800, 500)})
    assert (label.point, label.unplaced_because) == (None, GAZE_LOST)


@pytest.mark.parametrize("method", ["default", "paper"])
def test_a_denial_makes_no_label(method):
    scene = Scene().show(picture((60, 70))).dwell((60, 70), 3).say("There is no mass.", -2)
    assert scene.labels(method) == []


def test_an_unknown_method_is_refused_with_the_choices():
    with pytest.raises(InputError, match="default, paper"):
        Scene().show(picture()).search(1).labels("best")
