import numpy as np
import pytest

from gazemark.gaze.recording import Screen
from gazemark.gaze.streams.states import Page, transformed
from gazemark.platform.errors import InputError
from gazemark.room.calibration import Look, calibrate, check_drift
from tests.room.frames import FIVE, NINE, PAGE, SCREEN, looks, skewed

WHERE = Page(**PAGE), Screen(**SCREEN)


def looked(targets, tracker):
    return [Look(**look) for look in looks(targets, tracker)]


@pytest.mark.parametrize("targets", [FIVE, NINE])
def test_a_skewed_tracker_is_mapped_onto_the_monitor(targets):
    matrix, accuracy = calibrate(looked(targets, skewed), *WHERE)
    np.testing.assert_allclose(transformed(np.array([skewed(1234, 321)]), matrix), [[1234, 321]])
    np.testing.assert_allclose([target.gaze for target in accuracy.targets], targets)
    assert (accuracy.verdict, round(accuracy.error_mm, 6)) == ("good", 0)


def test_a_glance_away_during_a_target_does_not_bend_the_fit():
    glancing = [Look(look.x, look.y, [[0.9, 0.9]] * 6 + look.samples) for look in looked(FIVE, skewed)]
    assert calibrate(glancing, *WHERE)[1].error_mm < 1e-6


@pytest.mark.parametrize("targets", [FIVE, NINE])
def test_the_reported_error_is_the_trackers_and_not_the_smaller_one_of_the_fit(targets):
    random, sigma = np.random.default_rng(1), 25

    def noisy(x, y):
        return skewed(*random.normal((x, y), sigma))

    reported = np.mean([calibrate(looked(targets, noisy), *WHERE)[1].error_mm for _ in range(200)])
    assert reported == pytest.approx(sigma * np.sqrt(np.pi / 2) * 527 / 1920, rel=0.07)


def test_drift_is_given_in_millimetres_and_degrees():
    matrix, _ = calibrate(looked(NINE, skewed), *WHERE)
    centre = (960 - 40) / 1.25, (540 - 87) / 1.25
    drift = check_drift(matrix, looked([centre], lambda x, y: skewed(x + 60, y - 80)), *WHERE)
    assert drift.error_mm == pytest.approx(100 * 527 / 1920)
    assert drift.error_degrees == pytest.approx(np.degrees(np.arctan(drift.error_mm / 650)))
    assert drift.verdict == "poor"


def test_one_bad_corner_is_not_hidden_by_a_good_mean():
    accuracy = calibrate(looked(NINE, lambda x, y: skewed(x + 170 * (x < 200 and y < 200), y)), *WHERE)[1]
    assert accuracy.error_degrees < 1 < max(target.error_degrees for target in accuracy.targets)
    assert accuracy.verdict != "good"


def test_nine_targets_allow_for_a_missed_one_and_say_which():
    seen = looked(NINE, skewed)
    seen[2] = Look(seen[2].x, seen[2].y, [])
    assert [target.gaze is None for target in calibrate(seen, *WHERE)[1].targets] == [i == 2 for i in range(9)]


@pytest.mark.parametrize(
    ("seen", "cause"),
    [
        (looked(FIVE[:3], skewed), "5 or 9 targets"),
        (looked(FIVE, lambda x, y: (0.5, 0.5)), "did not follow"),
        (looked([(x, 300) for x, _ in NINE], skewed), "too close together"),
        ([*looked(FIVE[:4], skewed), Look(1300, 680, [])], "only 4 of 5"),
    ],
)
def test_a_calibration_that_cannot_be_trusted_is_refused(seen, cause):
    with pytest.raises(InputError, match=cause):
        calibrate(seen, *WHERE)
