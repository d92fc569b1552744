import numpy as np
import pytest

from gazemark.gaze.attention.path import trace_paths
from gazemark.gaze.attention.search import drilling_index, stays, stops, transitions
from gazemark.gaze.recording import View
from tests.gaze.attention.scenes import LEFT, LOST, RIGHT, Scan, oblique, recording

CORNERS = [(201, 151), (701, 151), (701, 551), (201, 551)]


def path_of(looks, stacks=None, views=None):
    return trace_paths(recording(looks, stacks, views))[0][1]


def scrolling(slices, seconds):
    return [View(step * seconds, (step + 1) * seconds, 0, index, LEFT) for step, index in enumerate(slices)]


def test_a_scanner_and_a_driller_lie_at_opposite_ends():
    scanner = path_of([(0.25, corner) for corner in CORNERS * 20], views=scrolling(range(20), 1))
    driller = path_of([(5, corner) for corner in CORNERS], views=scrolling([*range(20), *range(19, -1, -1)] * 2, 0.25))
    assert drilling_index(scanner) == pytest.approx(11.4 / (11.4 + 79))
    assert drilling_index(driller) == pytest.approx(45.6 / (45.6 + 3))


def test_without_scrolling_there_is_no_index():
    assert drilling_index(path_of([(1, corner) for corner in CORNERS])) is None


def test_slice_against_time_leaves_out_lost_gaze():
    path = path_of([(2.5, CORNERS[0]), (1, LOST), (0.5, CORNERS[0])], views=scrolling([3, 4], 2))
    assert np.allclose(stays(path), [(0, 2, 0, 3), (2, 2.5, 0, 4), (3.5, 4, 0, 4)])


def test_stops_are_the_fixations_in_image_coordinates():
    found = stops(path_of([(0.4, CORNERS[0]), (0.8, CORNERS[2])]))
    assert np.allclose(found.voxels, [(50, 50, 0), (300, 250, 0)])
    assert found.seconds == pytest.approx([0.4, 0.8], abs=0.04)


def test_transitions_ignore_a_glance_in_passing_and_a_change_of_phase():
    stacks = [Scan(oblique()), Scan(oblique(), number=2), Scan(oblique(), number=2, phase=1)]
    views = [View(0, 9, 0, 0, LEFT), View(0, 1.5, 1, 0, RIGHT), View(1.5, 9, 2, 0, RIGHT)]
    left, right = (300, 200), (1300, 200)
    path = path_of([(1, left), (1, right), (1, left), (0.05, right), (1, left), (1, right)], stacks, views)
    assert transitions(path) == [(0, 1, 2), (1, 0, 1)]
