import numpy as np
import pytest

from benchmarks.scanpaths import SCREEN
from gazemark.gaze.quality import quality_report
from gazemark.gaze.recording import Samples, Target, Track, View

DEGREE = SCREEN.pixels_per_degree


def steady(noise_degrees=0.2):
    time = np.arange(1200) / 120
    return time, np.random.default_rng(0).normal((700, 300), noise_degrees * DEGREE, (1200, 2))


def test_good_gaze_has_its_rate_and_precision_and_no_warning():
    report = quality_report(Track(SCREEN, Samples(*steady())))
    assert (report.rate_hz, report.loss) == (pytest.approx(120), 0)
    assert report.precision_degrees == pytest.approx(0.4, rel=0.05)  # Steps are twice the noise of one axis.
    assert (report.error_degrees, report.warnings) == (None, ())


def test_loss_counts_lost_and_absent_samples_while_an_image_was_shown():
    time, points = steady()
    points[120:240] = np.nan
    track = Track(SCREEN, Samples(np.delete(time, range(600, 840)), np.delete(points, range(600, 840), axis=0)))
    report = quality_report(track)
    assert (report.loss, report.longest_loss) == pytest.approx((0.3, 2))
    assert report.warnings == ("Gaze was lost for 30% of the time.",)
    views = [View(0, 3, 0, 0, None), View(2, 4, 0, 0, None), View(9, 11, 0, 0, None)]
    assert quality_report(track, views).loss == pytest.approx(2 / 6)


def test_calibration_error_leaves_out_the_way_to_the_target_and_unseen_targets():
    time, points = steady(0)
    points[:50] = 0
    targets = (Target(0, 1, 700 + 2 * DEGREE, 300), Target(50, 51, 0, 0))
    report = quality_report(Track(SCREEN, Samples(time, points), targets))
    assert (report.error_degrees, report.error_mm) == pytest.approx((2, 22.69), abs=0.01)
    assert "Calibrate again" in report.warnings[0]


@pytest.mark.parametrize("count", [0, 1, 100])
def test_no_valid_gaze_is_all_loss(count):
    report = quality_report(Track(SCREEN, Samples(np.arange(count) / 60, np.full((count, 2), np.nan))))
    assert (report.loss, report.precision_degrees) == (1, None)
