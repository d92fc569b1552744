import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gazemark.gaze.attention.path import RATE, resample, trace_paths
from gazemark.gaze.recording import Recording, Samples, Track, View
from gazemark.studies.coordinates import Geometry
from tests.gaze.attention.scenes import LEFT, LOST, RIGHT, SCREEN, Scan, gaze, oblique, picture, recording


@given(st.integers(10, 2000), st.integers(0, 100))
def test_any_rate_with_jitter_gives_every_tick_once(rate, seed):
    time = (np.arange(2 * rate + 1) + np.random.default_rng(seed).uniform(-0.2, 0.2, 2 * rate + 1)) / rate + 1e6
    ticks = resample(Samples(time, np.ones((len(time), 2))), time[0]).time
    assert np.allclose(np.diff(ticks), 1 / RATE)
    assert abs(len(ticks) - 2 * RATE) <= 4


def test_a_gap_of_years_in_the_stream_makes_no_ticks():
    time = np.r_[np.arange(60), 6e9 + np.arange(60)] / 60
    assert len(resample(Samples(time, np.ones((120, 2))), 0)) == 120


def test_lost_gaze_and_gaze_beside_the_image_have_no_rows():
    [(_, path)] = trace_paths(recording([(1, (300, 200)), (2, LOST), (2, (1500, 900)), (0.5, (300, 200))]))
    assert len(path) == 90
    assert (~path.unbroken).sum() == (~path.linked).sum() == 1


def test_millimetres_follow_the_oblique_affine():
    [(_, path)] = trace_paths(recording([(1, (301, 151))], views=[View(0, 1, 0, 7, LEFT)]))
    assert np.allclose(path.millimetres, (oblique().affine @ (100, 50, 7, 1))[:3])


@pytest.mark.parametrize("columns", [64, 4000])
def test_a_picture_without_spacing_is_250_mm_wide_whatever_its_pixels(columns):
    stacks = [Scan(picture(columns * 3 // 4, columns))]
    [(_, path)] = trace_paths(recording([(1, (300, 200)), (1, (700, 200))], stacks))
    assert np.ptp(path.millimetres[:, 0]) == pytest.approx(125)


def test_a_radiograph_keeps_its_stated_spacing():
    stacks = [Scan(Geometry((1, 1500, 2000), np.diag([0.2, 0.2, 1, 1]), in_patient=False))]
    [(_, path)] = trace_paths(recording([(1, (300, 200)), (1, (700, 200))], stacks))
    assert np.ptp(path.millimetres[:, 0]) == pytest.approx(200)


def test_each_study_shown_has_a_path_even_if_never_looked_at():
    stacks = [Scan(oblique(), "prior"), Scan(oblique(), "current"), Scan(oblique(), "never shown")]
    views = [View(0, 1, 1, 0, LEFT), View(0, 1, 0, 0, RIGHT)]
    paths = trace_paths(recording([(1, (300, 200))], stacks, views))
    assert [(indices, len(path)) for indices, path in paths] == [([1], 60), ([0], 0)]


def test_two_screens_make_one_path_and_no_moment_counts_twice():
    tracks = [
        Track(SCREEN, gaze([(1.5, (300, 200)), (0.5, LOST)])),
        Track(SCREEN, gaze([(1, LOST), (1, (300, 200))], 250)),
    ]
    views = [View(0, 2, 0, 0, LEFT), View(0, 2, 1, 0, LEFT, track=1)]
    [(_, path)] = trace_paths(Recording(tracks, views, [Scan(oblique()), Scan(oblique(), number=2)]))
    assert np.bincount(path.stack).tolist() == [90, 30]
    assert path.unbroken.all()
