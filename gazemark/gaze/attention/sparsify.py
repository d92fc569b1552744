"""Sampling edges by weight times effective resistance (Spielman and Srivastava 2011): step 3 of Khosravan et al."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from gazemark.gaze.attention.network import Network
from gazemark.gaze.attention.path import Indices
from gazemark.gaze.attention.resistance import effective_resistances
from gazemark.studies.coordinates import Floats

EDGE_RATIO = 0.2
REFIT_ROUNDS = 12


@dataclass(frozen=True, eq=False)
class Sparse:
    kept: Indices
    """Which edges of the original remain, in ascending order."""
    network: Network


@dataclass(frozen=True, eq=False)
class EdgeDraw:
    """One seeded draw of all edges without replacement. Each edge ratio keeps a prefix of it.

    This is priority sampling: an edge's priority is its score over a uniform number. A spanning forest of the
    highest scores is drawn first, so the graph holds together as soon as it can.
    """

    network: Network
    scores: Floats
    """Weight times effective resistance."""
    forest: NDArray[np.bool_]
    seed: int

    @cached_property
    def priorities(self) -> Floats:
        return self.scores / (1 - np.random.default_rng(self.seed).random(len(self.scores)))

    @cached_property
    def order(self) -> Indices:
        # Most of a forest's scores are near 1, so where not all of it fits, attention has to decide.
        precedence = np.where(self.forest, self.priorities * self.network.weights, self.priorities)
        return np.lexsort((-precedence, ~self.forest))

    def again(self, seed: int) -> "EdgeDraw":
        return replace(self, seed=seed)

    def sample(self, edge_ratio: float) -> Sparse:
        """Each kept edge's weight is divided by its chance, which makes the Laplacian right on average."""
        count = kept_count(len(self.order), edge_ratio)
        kept = np.sort(self.order[:count])
        weights = self.network.weights[kept]
        if count < len(self.order):
            chances = np.minimum(1, self.scores[kept] / self.priorities[self.order[count]])
            weights = weights / np.where(self.forest[kept], 1, chances)
        return Sparse(kept, Network(self.network.size, self.network.edges[kept], weights))

    def sparsify(self, edge_ratio: float) -> Sparse:
        return refit(self.sample(edge_ratio), self.network)


def draw_edges(network: Network, seed: int = 0, resistances: Floats | None = None) -> EdgeDraw:
    scores = network.weights * (effective_resistances(network) if resistances is None else resistances)
    # Rounded, so that scores that differ only by the last bits of a BLAS give one order on every machine.
    scores = np.maximum(scores.round(9), 1e-9)
    return EdgeDraw(network, scores, _spanning_forest(network, scores), seed)


def remove_uniformly(network: Network, edge_ratio: float, seed: int = 0) -> Sparse:
    """The yardstick: every edge has the same chance, and the weights are scaled up to match."""
    total = len(network.edges)
    kept = np.sort(np.random.default_rng(seed).permutation(total)[: kept_count(total, edge_ratio)])
    return Sparse(kept, Network(network.size, network.edges[kept], network.weights[kept] * total / max(len(kept), 1)))


def refit(sparse: Sparse, original: Network) -> Sparse:
    """Move the kept weights towards those whose Laplacian is nearest the original in least squares.

    Most of the sampling error lies in the nodes' degrees. The update multiplies, so weights stay positive.
    """
    network = sparse.network
    first, second = network.edges.T
    wanted = 2 * original.weights[sparse.kept] + original.degrees[first] + original.degrees[second]
    for _ in range(REFIT_ROUNDS):
        present = 2 * network.weights + network.degrees[first] + network.degrees[second]
        network = Network(network.size, network.edges, network.weights * (wanted / present))
    return Sparse(sparse.kept, network)


def kept_count(edges: int, edge_ratio: float) -> int:
    return min(edges, max(1, int(edges * edge_ratio + 0.5)))


def _spanning_forest(network: Network, scores: Floats) -> NDArray[np.bool_]:
    from scipy.sparse.csgraph import minimum_spanning_tree

    forest = np.zeros(len(scores), bool)
    if len(scores):
        # With ranks as lengths, the lengths in SciPy's tree name its edges.
        order = np.argsort(-scores, kind="stable")
        ranked = Network(network.size, network.edges, np.argsort(order).astype(float) + 1)
        forest[order[minimum_spanning_tree(ranked.adjacency, overwrite=True).data.astype(np.intp) - 1]] = True
    return forest
