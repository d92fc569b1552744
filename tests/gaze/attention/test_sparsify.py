import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.linalg import eigvalsh

from gazemark.gaze.attention.measures import laplacian_error
from gazemark.gaze.attention.network import Network
from gazemark.gaze.attention.resistance import estimated_resistances, exact_resistances
from gazemark.gaze.attention.sparsify import draw_edges, remove_uniformly
from tests.gaze.attention.scenes import random_network

networks = st.builds(random_network, st.integers(5, 40), st.integers(8, 200), st.integers(0, 999), st.booleans())


def distortion(original, sparse):
    """The least alpha of equation 4: the extreme ratios of the two quadratic forms, over all vectors."""
    return np.abs(eigvalsh(sparse.network.laplacian()[1:, 1:], original.laplacian()[1:, 1:]) - 1).max()


@given(networks)
def test_resistances_equal_those_of_a_dense_pseudo_inverse(network):
    inverse = np.linalg.pinv(network.laplacian(), hermitian=True, rtol=1e-12)
    i, j = network.edges.T
    assert exact_resistances(network) == pytest.approx(inverse[i, i] + inverse[j, j] - 2 * inverse[i, j], rel=1e-6)


@pytest.mark.parametrize("connected", [True, False])
def test_estimated_resistances_are_near_the_exact_ones(connected):
    network = random_network(600, 900, 1, connected)
    errors = np.abs(estimated_resistances(network) / exact_resistances(network) - 1)
    assert errors.mean() < 0.1
    assert errors.max() < 0.6


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("alpha", [0.4, 0.7])
def test_n_log_n_over_alpha_squared_edges_keep_every_quadratic_form_within_alpha(alpha, seed):
    network = random_network(300, 60_000, seed)
    ratio = 1.5 * 300 * np.log(300) / alpha**2 / len(network.edges)
    draw = draw_edges(network, seed)
    assert ratio < 0.5
    assert distortion(network, draw.sample(ratio)) < alpha
    assert distortion(network, draw.sparsify(ratio)) < alpha
    assert distortion(network, remove_uniformly(network, ratio, seed)) > alpha


def test_sampled_weights_are_right_on_average():
    network = random_network(12, 60, 2)
    draw = draw_edges(network)
    mean = sum(draw.again(seed).sample(0.7).network.laplacian() for seed in range(3000)) / 3000
    assert np.abs(mean - network.laplacian()).max() < 0.1 * np.median(network.weights)


@given(networks, st.floats(0.01, 1), st.integers(0, 99))
def test_the_ratio_is_met_and_the_graph_holds_together_when_it_can(network, ratio, seed):
    sparse = draw_edges(network, seed).sparsify(ratio)
    assert abs(len(sparse.kept) - ratio * len(network.edges)) < 1
    assert sparse.network.components == max(network.components, network.size - len(sparse.kept))
    assert (sparse.network.weights > 0).all()


@given(networks, st.floats(0.01, 1))
def test_refitting_never_adds_error(network, ratio):
    draw = draw_edges(network)
    assert laplacian_error(network, draw.sparsify(ratio)) <= laplacian_error(network, draw.sample(ratio)) + 1e-12


def test_a_seed_fixes_the_draw_and_a_higher_ratio_only_adds_edges():
    network = random_network(50, 600, 0)
    kept = draw_edges(network, 7).sparsify(0.3).kept
    assert np.array_equal(kept, draw_edges(network, 7).sparsify(0.3).kept)
    assert not np.array_equal(kept, draw_edges(network, 8).sparsify(0.3).kept)
    assert set(kept) < set(draw_edges(network, 7).sparsify(0.4).kept)


def test_a_ratio_of_one_changes_nothing():
    network = random_network(30, 100, 0)
    assert np.array_equal(draw_edges(network).sparsify(1).network.weights, network.weights)


@pytest.mark.parametrize("size", [0, 1, 3])
def test_a_graph_without_edges(size):
    assert draw_edges(Network(size, np.empty((0, 2), np.intp), np.empty(0))).sparsify(0.2).network.components == size
