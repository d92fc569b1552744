import numpy as np
import pytest
from gazemark_client.clocks import ServerClock, TrackerClock
from hypothesis import given
from hypothesis import strategies as st

TRUE = np.arange(0, 120, 1 / 60)
OFFSETS, DRIFTS = st.floats(-1e5, 1e5), st.floats(-3e-4, 3e-4)


def delays(count):
    return np.random.default_rng(0).exponential(0.01, count)


def converted(stamps, arrivals, synchronised=False):
    """In batches by the second of arrival, as the bridge takes them."""
    clock, batches = TrackerClock(synchronised), np.floor(arrivals)
    return np.concatenate([clock.convert(stamps[batches == n], arrivals[batches == n]) for n in np.unique(batches)])


@given(OFFSETS, DRIFTS)
def test_a_trackers_offset_and_drift_are_found_through_jitter_and_a_stall(offset, drift):
    true = TRUE[:1200]
    arrivals = np.maximum.accumulate(np.where((true > 8) & (true < 12), 12, true) + delays(len(true)))
    np.testing.assert_allclose(converted(offset + true * (1 + drift), arrivals), true, rtol=0, atol=0.006)


@pytest.mark.parametrize("jump", [-50, 50])
def test_a_trackers_clock_may_be_set_while_it_runs(jump):
    arrivals = np.maximum.accumulate(TRUE + delays(len(TRUE)))
    np.testing.assert_allclose(converted(TRUE + jump * (TRUE > 60.5), arrivals), TRUE, rtol=0, atol=0.006)


def test_a_trackers_clock_may_stand_still_for_a_while():
    true = TRUE[(TRUE < 20) | (TRUE > 50)]
    errors = converted(true - 30 * (true > 50), true) - true
    assert np.abs(errors[(true < 20) | (true > 54)]).max() < 0.001


def test_a_synchronised_drivers_times_are_trusted_unless_they_are_foreign():
    np.testing.assert_array_equal(converted(TRUE, TRUE + 0.08, synchronised=True), TRUE)
    np.testing.assert_allclose(converted(TRUE + 5, TRUE, synchronised=True), TRUE, atol=1e-9)


def measured(server_time, times):
    clock, (out, back) = ServerClock(), 0.002 + delays(2 * len(times)).reshape(2, -1)
    for sent, there, home in zip(times, out, back, strict=True):
        clock.measure(sent, server_time(sent + there), sent + there + home)
    return clock


@given(OFFSETS, DRIFTS)
def test_the_servers_offset_and_drift_are_measured_also_across_an_outage(offset, drift):
    clock = measured(lambda time: offset + time * (1 + drift), np.r_[0:120:2, 1000:1000.8:0.1])
    for time in (60, 500, 1001):
        found, found_drift = clock.offset_and_drift(time)
        assert found == pytest.approx(offset + time * drift, abs=0.005)
    assert found_drift == pytest.approx(drift, abs=2e-5)


def test_a_step_of_the_servers_clock_is_followed_and_not_spread():
    clock = measured(lambda time: time + 5 * (time > 61), np.r_[0:70:2])
    assert [clock.offset_and_drift(time)[0] for time in (50, 68)] == pytest.approx([0, 5], abs=0.01)
