import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from gazemark.gaze.recording import Samples
from gazemark.gaze.streams import codec
from gazemark.platform.errors import InputError

positions = st.one_of(st.just(np.nan), st.floats(-1e5, 1e5))
rows = st.lists(st.tuples(st.floats(-100, 2e9), positions, positions), max_size=80)


def samples_of(rows):
    table = np.array(rows, float).reshape(-1, 3)
    return Samples(table[:, 0], table[:, 1:])


@given(rows)
def test_samples_come_back_to_the_microsecond_and_the_hundredth_of_a_pixel(rows):
    samples = samples_of(rows)
    back = codec.decode_samples(codec.encode_samples(samples))
    lost = np.isnan(samples.points).any(axis=1)
    np.testing.assert_allclose(back.time, samples.time, rtol=0, atol=1e-6)
    np.testing.assert_allclose(back.points[~lost], samples.points[~lost], rtol=0, atol=0.00501)
    assert np.isnan(back.points[lost]).all()


@given(rows)
def test_storing_what_was_stored_changes_nothing(rows):
    once = codec.encode_samples(samples_of(rows))
    assert codec.encode_samples(codec.decode_samples(once)) == once


def test_absurd_positions_are_lost_and_do_not_spoil_their_neighbours():
    samples = samples_of([(0, 1.5, 2.5), (1, np.inf, 3), (2, 4, -1e300), (3, -7.25, 0)])
    back = codec.decode_samples(codec.encode_samples(samples))
    np.testing.assert_array_equal(back.points, [[1.5, 2.5], [np.nan, np.nan], [np.nan, np.nan], [-7.25, 0]])


@given(arrays(np.int16, st.integers(1, 3000)))
def test_sound_is_stored_without_loss(sound):
    np.testing.assert_array_equal(codec.to_pcm(codec.decode_sound(codec.encode_sound(sound))), sound)


def test_joined_samples_are_in_order_and_equal_times_keep_theirs():
    joined = codec.join_samples([samples_of([(2, 1, 1), (2, 2, 2)]), samples_of([(1, 3, 3)])])
    assert joined.points[:, 0].tolist() == [3, 1, 2]


def test_a_chunk_of_a_later_version_is_refused_by_name():
    with pytest.raises(InputError, match="newer version"):
        codec.decode_rows(b"\x02" + codec.encode_rows([1])[1:])
