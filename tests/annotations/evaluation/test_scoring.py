import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gazemark.annotations.evaluation.scoring import Lesion, Score, score
from gazemark.annotations.label import Label
from gazemark.studies.coordinates import Voxel
from tests.annotations.fusion.scenes import OBLIQUE, picture, scan

BOX = np.array([10.0, 20, 3]), np.array([30.0, 26, 5])


def label(point, stack=0, confidence=0.5):
    return Label((), stack, 0, point and Voxel(*point), confidence, (0, 1))


@pytest.mark.parametrize(
    ("point", "in_box", "in_ellipse"),
    [((20, 23, 4), 1, 1), ((9.5, 23, 3), 1, 1), ((9.4, 23, 3), 0, 0), ((11, 20, 4), 1, 0), ((20, 23, 6), 0, 0)],
)
def test_bounds_reach_the_edges_of_their_outer_pixels(point, in_box, in_ellipse):
    assert score([label(point)], [Lesion(0, *BOX)], [scan()]).recall == in_box
    assert score([label(point)], [Lesion(0, *BOX, is_ellipse=True)], [scan()]).recall == in_ellipse


def test_a_lesion_is_found_once_and_an_unplaced_label_costs_no_precision():
    labels = [label((20, 23, 4), confidence=0.9), label((21, 23, 4), confidence=0.2), label(None)]
    result = score(labels, [Lesion(0, *BOX), Lesion(1, *BOX)], [scan(), picture()])
    assert (result.recall, result.precision, result.unplaced, result.auc) == (0.5, 0.5, 1, 1)


def test_a_label_on_another_series_of_the_scan_counts_by_its_millimetres():
    stacks = [scan(), scan(affine=OBLIQUE @ np.diag([0.5, 0.5, 1, 1]))]
    assert score([label((40, 46, 4), stack=1)], [Lesion(0, *BOX)], stacks).recall == 1
    assert score([label((20, 23, 4), stack=1)], [Lesion(0, *BOX)], stacks).recall == 0


confidences = st.lists(st.sampled_from([0, 0.3, 0.5, 1]), min_size=1, max_size=9).map(tuple)


@given(confidences, confidences)
def test_the_auc_is_the_share_of_pairs_in_the_right_order(right, wrong):
    pairs = np.sign(np.subtract.outer(right, wrong))
    assert Score(right=right, wrong=wrong).auc == pytest.approx((pairs.mean() + 1) / 2)


def test_shares_of_nothing_are_not_figures():
    assert (Score().recall, Score().precision, Score(right=(1,)).auc) == (None, None, None)
