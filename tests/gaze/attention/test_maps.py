import numpy as np
import pytest

from gazemark.gaze.attention.maps import LAYERS, coverage, draw_layer
from gazemark.gaze.attention.path import trace_paths
from gazemark.gaze.recording import View
from gazemark.studies.coordinates import Placement, Rect
from tests.gaze.attention.scenes import LEFT, SCREEN, Scan, oblique, recording


@pytest.mark.parametrize("name", LAYERS)
def test_a_layer_marks_the_place_of_the_gaze_on_its_slice_only(name):
    stacks = [Scan(oblique(spacing=(0.5, 1, 3)))]
    [(_, path)] = trace_paths(recording([(2, (700, 200))], stacks, [View(0, 2, 0, 4, LEFT)]))
    layer = draw_layer(name, path, 0, 4)
    rows, columns = np.nonzero(np.asarray(layer)[..., 3] > 20)
    assert layer.size == (683, 1024)
    assert (columns.mean() / 683, rows.mean() / 1024) == pytest.approx((0.75, 0.25), abs=0.005)
    assert draw_layer(name, path, 0, 5).getbbox() is None
    assert draw_layer(name, path, 0, None).getbbox() == layer.getbbox()


@pytest.mark.parametrize("zoom", [1, 2])
def test_coverage_is_the_field_of_a_look_which_shrinks_with_zoom(zoom):
    view = View(0, 1, 0, 4, Placement(Rect(100, 50, 800 * zoom, 600 * zoom)))
    [(_, path)] = trace_paths(recording([(1, (507, 333))], views=[view]))
    disc = np.pi * (2.5 * SCREEN.pixels_per_degree / zoom) ** 2
    assert coverage(path, oblique()) == pytest.approx(disc / (800 * 600 * 20), rel=0.1)
