import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import spearmanr

from gazemark.gaze.attention import measures
from gazemark.gaze.attention.measures import Yardstick, shortest_paths
from gazemark.gaze.attention.sparsify import draw_edges
from tests.gaze.attention.scenes import random_network


def as_networkx(network):
    graph = nx.empty_graph(network.size)
    graph.add_weighted_edges_from((*ends, w) for ends, w in zip(network.edges.tolist(), network.weights, strict=True))
    return graph


def betweenness(network):
    return np.array(list(nx.betweenness_centrality(as_networkx(network), normalized=False).values()))


@given(st.builds(random_network, st.integers(5, 30), st.integers(8, 60), st.integers(0, 999), st.booleans()))
def test_betweenness_and_diameter_equal_those_of_networkx(network):
    diameter, centrality = shortest_paths(network, list(range(network.size)))
    assert centrality == pytest.approx(betweenness(network))
    assert diameter == max(max(row.values()) for _, row in nx.shortest_path_length(as_networkx(network)))


def test_the_three_measures_follow_their_definitions():
    network = random_network(60, 400, 4)
    sparse = draw_edges(network).sparsify(0.25)
    found = Yardstick(network).measure(sparse)
    before, after = (nx.laplacian_matrix(as_networkx(one)).toarray() for one in (network, sparse.network))
    assert found.laplacian_mse == pytest.approx(np.mean((before - after) ** 2) / np.mean(before**2))
    assert found.diameter_ratio == nx.diameter(as_networkx(network)) / nx.diameter(as_networkx(sparse.network)) < 1
    expected = spearmanr(betweenness(network).round(6), betweenness(sparse.network).round(6)).statistic
    assert found.betweenness_correlation == pytest.approx(expected)


def test_a_graph_that_came_apart_has_no_diameter_left():
    network = random_network(60, 100, 4)
    found = Yardstick(network).measure(draw_edges(network).sparsify(0.1))
    assert found.components > 1
    assert found.diameter_ratio == 0


def test_a_sample_of_sources_comes_near_the_exact_measures(monkeypatch):
    network = random_network(800, 1500, 5)
    sparse = draw_edges(network).sparsify(0.6)
    exact = Yardstick(network).measure(sparse)
    monkeypatch.setattr(measures, "EXACT_WORK", 0)
    sampled = Yardstick(network).measure(sparse)
    assert sampled != exact
    assert sampled.betweenness_correlation == pytest.approx(exact.betweenness_correlation, abs=0.1)
    assert sampled.diameter_ratio == pytest.approx(exact.diameter_ratio, abs=0.15)
