import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks import lund
from benchmarks.scanpaths import SCREEN, matched, simulate
from gazemark.gaze.fixations import detect_fixations, sampling_interval
from gazemark.gaze.recording import Samples


def at_60_hz(*stretches):
    points = np.concatenate(stretches).astype(float)
    return Samples(np.arange(len(points)) / 60, points)


def resting(seconds, x, y):
    return np.tile((x, y), (round(seconds * 60), 1))


@pytest.mark.parametrize("coder", lund.CODERS)
def test_it_agrees_with_each_coder(shared_data, coder):
    assert lund.agreement(lund.load_coded(shared_data, coder)) >= 0.82


@pytest.mark.parametrize(("rate", "noise"), [(30, 0), (30, 0.5), (60, 0.5), (60, 1), (300, 0.3), (2000, 0.02)])
def test_it_finds_simulated_fixations_at_any_rate_and_noise(rate, noise):
    samples, truth = simulate(60, rate, noise, seed=3)
    assert min(matched(detect_fixations(samples, SCREEN), truth)) > 0.95


@pytest.mark.parametrize("seconds_moving", [0.1, 0.5, 2])
def test_a_pointer_rests_where_it_stops_and_not_on_its_way(seconds_moving):
    way = np.linspace((300, 200), (900, 500), round(seconds_moving * 60)).round()
    found = detect_fixations(at_60_hz(resting(2, 300, 200), way, resting(3, 900, 500)), SCREEN)
    np.testing.assert_allclose(found.points, [(300, 200), (900, 500)], atol=3)
    np.testing.assert_allclose(found.end - found.start, [2, 3], atol=0.2)


@pytest.mark.parametrize(("seconds_lost", "count"), [(0.03, 1), (0.2, 2)])
def test_a_fixation_spans_a_dropout_but_not_a_blink(seconds_lost, count):
    samples = at_60_hz(resting(1, 300, 200), resting(seconds_lost, np.nan, np.nan), resting(1, 300, 200))
    assert len(detect_fixations(samples, SCREEN)) == count


@pytest.mark.parametrize("stray", [1800, 1e6, 3.4e38])
def test_a_stray_sample_does_not_move_a_fixation(stray):
    found = detect_fixations(at_60_hz(resting(0.2, 300, 200), [(stray, 900)], resting(0.2, 300, 200)), SCREEN)
    np.testing.assert_allclose(found.points, [(300, 200)])


def test_the_rate_survives_coarse_stamps_and_pauses():
    time = np.floor(np.arange(5000) / 1.2) / 1000
    time[2500:] += 60
    assert 1 / sampling_interval(time) == pytest.approx(1200, rel=0.03)


@given(
    st.lists(st.tuples(st.sampled_from([0, 0.0005, 0.004, 0.03, 2]), st.sampled_from([np.nan, 0, 5, 50, 900]))),
    st.integers(1, 30),
)
def test_any_input_gives_ordered_fixations_within_it(rows, repeats):
    steps, x = np.repeat(np.array(rows).reshape(-1, 2), repeats, axis=0).T
    samples = Samples(np.cumsum(steps), np.column_stack([x, x / 2]))
    found = detect_fixations(samples, SCREEN)
    edges = np.concatenate([samples.time[:1], np.column_stack([found.start, found.end]).ravel(), samples.time[-1:]])
    assert (np.diff(edges) >= 0).all()
    assert np.isfinite(found.points).all()
