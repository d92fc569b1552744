import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from gazemark.gaze.streams.anchors import Stamp, first_frames


def placed(starts, numbers=None, streams=None):
    rows = zip(streams or [1] * len(starts), numbers or range(len(starts)), starts, strict=True)
    return np.array(first_frames([Stamp(stream, number, start, start + 1) for stream, number, start in rows])) / 16000


def test_jitter_leaves_no_seam():
    late = np.random.default_rng(0).uniform(0, 0.006, 200)
    assert set(np.diff(placed(3 + np.arange(200) + late)).round(9)) == {1}


def test_a_stall_longer_than_a_chunk_is_repaired_even_at_the_very_start():
    assert placed([1.5, 1.5, 2, 3, 4.5, 5, 6]).tolist() == [0, 1, 2, 3, 4, 5, 6]


def test_audio_that_the_microphone_dropped_leaves_a_gap():
    assert placed([0, 1, 2.25, 3.25, 4.25]).tolist() == [0, 1, 2.25, 3.25, 4.25]


def test_a_missing_chunk_or_another_stream_starts_afresh():
    assert placed([0, 1, 3, 3.5], numbers=[0, 1, 3, 4], streams=[1, 1, 1, 2]).tolist() == [0, 1, 3, 3.5]


@given(st.floats(-300e-6, 300e-6), st.integers(0, 2**32 - 1))
def test_a_drifting_audio_clock_stays_within_15_ms_for_an_hour_of_stalls(drift, seed):
    random = np.random.default_rng(seed)
    true = np.arange(3600) * (1 + drift)
    late = random.uniform(0, 0.004, 3600)
    late[random.integers(0, 3590, 30)] += 0.5
    assert np.abs(placed(true + late) - true).max() < 0.015
