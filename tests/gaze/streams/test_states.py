import numpy as np

from gazemark.gaze.recording import Samples, Target
from gazemark.gaze.streams.states import gaze_on_screen, scenes_of, targets_of, views_of
from tests.room.frames import state, viewport

MOVED = {"left": 300, "top": 50, "ratio": 2}


def scenes(*states, calibration=None):
    return list(scenes_of(list(states), 1000, calibration))


def test_a_view_outlasts_heartbeats_and_changes_in_other_viewports():
    still, first, second = viewport("a", 1), viewport("b", 0), viewport("b", 1)
    shown = scenes(state(1001, still, first), state(1002, still, first), state(1003, still, second), state(1004))
    assert [view[:4] for view in views_of(shown)] == [(1, 4, "a", 1), (1, 3, "b", 0), (3, 4, "b", 1)]


def test_a_moved_and_zoomed_window_starts_a_view_at_its_new_place():
    one = viewport("a", rect=[10, 20, 300, 200])
    views = views_of(scenes(state(1001, one), state(1002, one, page=MOVED), state(1003)))
    assert [view.placement.rect for view in views] == [(52.5, 112, 375, 250), (320, 90, 600, 400)]


def test_a_view_does_not_span_a_sleep_or_a_hidden_page():
    one = viewport("a")
    shown = scenes(state(1001, one), state(1500, one), state(1501), state(1502, one), state(1503))
    assert [view[:2] for view in views_of(shown)] == [(1, 11), (500, 501), (502, 503)]


def test_the_pointer_moves_with_the_window_and_a_tracker_does_not():
    states = state(1001, viewport("a")), state(1002, viewport("a"), page=MOVED), state(1003)
    raw = Samples(np.array([1000.5, 1001.5, 1002.5, 1003.5]), np.tile([8.0, 4.0], (4, 1)))
    pointer = gaze_on_screen(raw, 1000, scenes(*states))
    tracker = gaze_on_screen(raw, 1000, scenes(*states, calibration=np.array([[10, 1, 5], [0, 20, -3]])))
    assert pointer.time.tolist() == [1.5, 2.5]
    assert pointer.points.tolist() == [[50, 92], [316, 58]]
    assert tracker.points.tolist() == [[89, 77], [89, 77]]


def test_a_target_counts_once_the_eyes_have_had_time_to_reach_it():
    shown = scenes(state(1001, target=[8, 4]), state(1002, target=[8, 4]), state(1002.5, target=[9, 9]), state(1002.8))
    assert list(targets_of(shown)) == [Target(1.5, 2.5, 50, 92)]
