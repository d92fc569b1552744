import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gazemark.studies import coordinates
from gazemark.studies.coordinates import Placement, Rect
from gazemark.studies.placing import stack_geometry
from tests.studies.builders import OBLIQUE, ORIGIN

AXES = OBLIQUE[:, :2] * (1.3, 0.8)
TILTED_STEP = OBLIQUE @ (0, 0.4, 1)
UNEVEN = stack_geometry((12, 16), AXES, ORIGIN + np.outer([0, 2, 3, 9], TILTED_STEP), 1)


@given(st.floats(-5, 25), st.floats(-5, 25), st.floats(-3, 7))
def test_a_voxel_comes_back_from_the_patient_on_tilted_uneven_slices(x, y, z):
    point = np.array([[x, y, z]])
    back = coordinates.patient_to_image(coordinates.image_to_patient(point, UNEVEN), UNEVEN)
    assert back == pytest.approx(point, abs=1e-6)


@given(st.floats(-5, 25), st.floats(-5, 25), st.booleans(), st.booleans(), st.integers(0, 3))
def test_a_pixel_comes_back_from_the_screen(x, y, flip_x, flip_y, turns):
    point, placement = np.array([[x, y, 2]]), Placement(Rect(-40, 25, 640, 300), None, flip_x, flip_y, turns)
    on_screen = coordinates.image_to_screen(point, placement, UNEVEN)
    assert coordinates.screen_to_image(on_screen, placement, UNEVEN, 2) == pytest.approx(point, abs=1e-6)


def test_a_clockwise_turn_takes_the_first_pixel_to_the_top_right():
    placement = Placement(Rect(100, 50, 120, 160), quarter_turns=1)
    assert coordinates.image_to_screen(np.zeros((1, 3)), placement, UNEVEN)[0] == pytest.approx((215, 55))
