import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gazemark.gaze.attention.clustering import cluster, means
from gazemark.gaze.attention.graph import attention_level
from gazemark.gaze.recording import View
from tests.gaze.attention.scenes import LEFT, LOST, RIGHT, Scan, oblique, only_graph, recording

A, B, C = (201, 151), (701, 151), (451, 551)
TOUR = [(1, A), (3, B), (0.5, C), (1, A), (0.2, B)]


def test_counts_loops_edges_and_places():
    graph = only_graph(recording(TOUR))
    assert graph.samples.tolist() == [192, 120, 30]
    assert graph.self_loops.tolist() == [190, 118, 29]
    assert graph.network.edges.tolist() == [[0, 1], [0, 2], [1, 2]]
    assert graph.moves.tolist() == [2, 1, 1]
    assert graph.voxels[0] == pytest.approx((300, 50, 0))
    assert graph.attention == pytest.approx([3.2, 2, 0.5], rel=0.02)


@pytest.mark.parametrize("rate", [30, 90, 120, 250, 1000])
def test_the_trackers_rate_changes_nothing(rate):
    usual, other = only_graph(recording(TOUR)), only_graph(recording(TOUR, rate=rate))
    assert np.abs(other.samples - usual.samples).max() <= 1
    assert other.network.edges.tolist() == usual.network.edges.tolist()
    assert other.network.weights == pytest.approx(usual.network.weights, rel=0.02)


@given(st.lists(st.tuples(st.integers(1, 10**7), st.integers(0, 10**7)), min_size=2, max_size=20))
def test_attention_is_finite_and_in_the_order_of_equation_6(counts):
    exponents = sorted(n * n * c for n, c in counts)
    levels = attention_level(np.array(exponents, float))
    assert np.isfinite(levels).all()
    assert (levels > 0).all()
    for index in range(len(counts) - 1):
        assert levels[index] <= levels[index + 1]
        assert levels[index] < levels[index + 1] or exponents[index + 1] <= exponents[index] * (1 + 1e-12)


def test_weights_are_in_the_order_of_equation_5():
    rng = np.random.default_rng(3)
    looks = [(rng.integers(1, 7) / 60, (rng.uniform(100, 900), rng.uniform(50, 650))) for _ in range(30)]
    graph = only_graph(recording(looks))
    paper = [int(n) ** 2 * int(c) for n, c in zip(graph.samples, graph.self_loops, strict=True)]
    exponents = [paper[i] + paper[j] for i, j in graph.network.edges]
    assert len(set(exponents)) > 10
    assert np.array_equal(np.argsort(exponents, kind="stable"), np.argsort(graph.network.weights, kind="stable"))


@pytest.mark.parametrize("seconds", [1 / 60, 0.3, 20])
def test_lost_gaze_is_never_dwell(seconds):
    graph = only_graph(recording([(1, A), (seconds, LOST), (1, A)]))
    assert (graph.samples.tolist(), graph.self_loops.tolist()) == ([120], [118])


@pytest.mark.parametrize(("seconds", "edges"), [(0.2, 1), (2, 0)])
def test_only_a_blink_joins_the_places_before_and_after_it(seconds, edges):
    assert len(only_graph(recording([(1, A), (seconds, LOST), (1, B)])).network.edges) == edges


def test_one_screen_position_on_distant_slices_is_two_places():
    graph = only_graph(recording([(3, A)], views=[View(0, 1, 0, 1, LEFT), View(1, 3, 0, 18, LEFT)]))
    assert [voxel.slice for voxel in graph.voxels] == [18, 1]


@pytest.mark.parametrize(("frame", "samples"), [("frame", [180]), ("another", [120, 60])])
def test_series_are_one_space_only_in_one_frame_of_reference(frame, samples):
    stacks = [Scan(oblique()), Scan(oblique((20, 75, 100), (3.2, 3.2, 3)), frame_of_reference=frame, number=2)]
    views = [View(0, 3, 0, 5, LEFT), View(0, 3, 1, 5, RIGHT)]
    graph = only_graph(recording([(1, (401, 251)), (2, (1304, 254))], stacks, views))
    assert graph.samples.tolist() == samples
    assert graph.stack[0] == 1
    assert graph.voxels[0] == pytest.approx((37.5, 25, 5))


@given(st.integers(1, 600), st.floats(2, 30), st.integers(0, 100))
def test_clusters_are_numbered_without_gaps_and_stay_near_their_radius(count, radius, seed):
    points = np.random.default_rng(seed).normal((900, -400, 50), (60, 30, 10), (count, 3))
    labels = cluster(points, radius)
    assert np.bincount(labels).min() > 0
    assert np.sqrt(np.square(points - means(points, labels)[labels]).sum(axis=1).mean()) <= 1.1 * radius
