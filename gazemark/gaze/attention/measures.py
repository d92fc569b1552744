"""How well a sparse graph keeps the shape of the clustered one: section 3.2.3 of Khosravan et al."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gazemark.gaze.attention.network import Network
from gazemark.gaze.attention.path import groups
from gazemark.gaze.attention.sparsify import Sparse
from gazemark.studies.coordinates import Floats

EDGE_RATIOS = tuple(step / 20 for step in range(1, 21))
COMPARISON_RATIO = 0.9
"""The edge ratio at which the paper compares readers (figure 13)."""
EXACT_WORK = 2_000_000
"""Up to this many nodes times edges, shortest paths start from every node; beyond it, from a seeded sample."""
FEWEST_SOURCES = 32


@dataclass(frozen=True)
class Measures:
    edges: int
    components: int
    diameter_ratio: float
    """The diameter in hops before over that after; 0 once the graph has come apart."""
    betweenness_correlation: float | None
    """Spearman's. None where all nodes of one of the two graphs tie."""
    laplacian_mse: float
    """The mean squared difference of the Laplacians over the mean square of the original."""


@dataclass(frozen=True, eq=False)
class Yardstick:
    """Measures sparse graphs against one original."""

    original: Network

    def measure(self, sparse: Sparse) -> Measures:
        network, error = sparse.network, laplacian_error(self.original, sparse)
        if len(sparse.kept) == len(self.original.edges):
            return Measures(len(sparse.kept), network.components, 1.0, 1.0, error)
        diameter_before, ranks_before = self._before
        diameter, centrality = shortest_paths(network, self._sources)
        whole = network.components == self.original.components
        ratio = diameter_before / diameter if whole and diameter else 0.0
        return Measures(len(sparse.kept), network.components, ratio, _cosine(ranks_before, _ranks(centrality)), error)

    @cached_property
    def _sources(self) -> list[int]:
        count = max(FEWEST_SOURCES, EXACT_WORK // len(self.original.edges))
        return np.random.default_rng(0).permutation(self.original.size)[:count].tolist()

    @cached_property
    def _before(self) -> tuple[int, Floats]:
        diameter, centrality = shortest_paths(self.original, self._sources)
        return diameter, _ranks(centrality)


def laplacian_error(original: Network, sparse: Sparse) -> float:
    if not len(original.edges):
        return 0.0
    lost = original.weights.copy()
    lost[sparse.kept] -= sparse.network.weights
    difference = 2 * np.square(lost).sum() + np.square(original.degrees - sparse.network.degrees).sum()
    return float(difference / (2 * np.square(original.weights).sum() + np.square(original.degrees).sum()))


def shortest_paths(network: Network, sources: list[int]) -> tuple[int, Floats]:
    """The longest shortest path from the sources, in hops, and how many of those paths pass through each node.

    Brandes' algorithm, for all sources at once and one level at a time.
    """
    from scipy.sparse.csgraph import dijkstra

    size = network.size
    distances = dijkstra(network.adjacency, indices=sources, unweighted=True)
    hops = np.where(np.isfinite(distances), distances, -1).astype(np.int32)
    tails, heads = network.edges.ravel(), network.edges[:, ::-1].ravel()
    source, edge = np.nonzero(hops[:, heads] - hops[:, tails] == 1)
    tail, head = source * size + tails[edge], source * size + heads[edge]
    levels = [(tail[rows], head[rows]) for _, rows in groups(hops.ravel()[tail].astype(np.intp))]

    starts = np.arange(len(sources)) * size + sources
    paths, dependency = np.zeros((2, hops.size))
    paths[starts] = 1
    for nearer, farther in levels:
        np.add.at(paths, farther, paths[nearer])
    for nearer, farther in reversed(levels[1:]):
        np.add.at(dependency, nearer, paths[nearer] / paths[farther] * (1 + dependency[farther]))
    return len(levels), dependency.reshape(-1, size).sum(axis=0) / 2


def _ranks(values: Floats) -> Floats:
    """Ranks about their mean; ties share theirs."""
    _, tie, counts = np.unique(values.round(6), return_inverse=True, return_counts=True)
    return (np.cumsum(counts) - counts / 2)[tie] - len(values) / 2


def _cosine(first: Floats, second: Floats) -> float | None:
    lengths = np.sqrt((first @ first) * (second @ second))
    return float(first @ second / lengths) if lengths else None
