"""The clustered gaze graph and its attention weights: steps 1 and 2, and equations 5 and 6, of Khosravan et al."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from gazemark.gaze.attention.clustering import cluster, means
from gazemark.gaze.attention.network import Network
from gazemark.gaze.attention.path import RATE, GazePath, Indices, groups, pixel_mm
from gazemark.studies.coordinates import Floats, Geometry, Voxel

RADIUS_MM = 12.0
"""BIRCH's threshold: the largest root-mean-square distance of a cluster's points from its centroid."""
RADII_ACROSS = 20
"""A small field of view is magnified on the screen, so the radius shrinks until this many fit across it."""


def attention_level(exponent: Floats) -> Floats:
    """The finite stand-in for `exp(exponent)` in equations 5 and 6, whose exponents are sums of N * N * C.

    It rises strictly, so nodes and edges keep the paper's order. A region that was looked at without a break has
    C = N - 1, which makes its level its dwell in seconds.
    """
    return np.cbrt(1 + exponent) / RATE


@dataclass(frozen=True, eq=False)
class AttentionGraph:
    """A node for each cluster, the most attended first, and an edge where the eyes moved between two."""

    path: GazePath
    node: Indices
    """The cluster of each row of the path."""

    def __len__(self) -> int:
        return len(self.samples)

    @cached_property
    def samples(self) -> Indices:
        """The paper's N."""
        return np.bincount(self.node)

    @cached_property
    def self_loops(self) -> Indices:
        """The paper's C. A step over lost gaze is no loop, however short."""
        stayed = self.path.unbroken & (self.node[1:] == self.node[:-1])
        return np.bincount(self.node[1:][stayed], minlength=len(self))

    @cached_property
    def exponent(self) -> Floats:
        return self.samples.astype(float) ** 2 * self.self_loops

    @cached_property
    def attention(self) -> Floats:
        return attention_level(self.exponent)

    @cached_property
    def centroids(self) -> Floats:
        """In millimetres."""
        return means(self.path.millimetres, self.node)

    @cached_property
    def stack(self) -> Indices:
        """For each node, the stack of the path on which most of its gaze fell."""
        count = len(self.path.stacks)
        ticks = np.bincount(self.node * count + self.path.stack, minlength=len(self) * count)
        return ticks.reshape(-1, count).argmax(axis=1)

    @cached_property
    def voxels(self) -> list[Voxel]:
        """For each node, the centroid of its gaze on that stack, so that it lies in the image."""
        rows = self.stack[self.node] == self.path.stack
        return [Voxel(x, y, round(z)) for x, y, z in means(self.path.voxels[rows], self.node[rows]).tolist()]

    @cached_property
    def network(self) -> Network:
        edges = self._moves[0]
        return Network(len(self), edges, attention_level(self.exponent[edges].sum(axis=1)))

    @property
    def moves(self) -> Indices:
        """How often the eyes went along each edge, either way."""
        return self._moves[1]

    @cached_property
    def _moves(self) -> tuple[Indices, Indices]:
        moved: NDArray[np.bool_] = self.path.linked & (self.node[1:] != self.node[:-1])
        before, after = self.node[:-1][moved], self.node[1:][moved]
        size = max(len(self), 1)
        pairs, counts = np.unique(np.minimum(before, after) * size + np.maximum(before, after), return_counts=True)
        return np.column_stack(np.divmod(pairs, size)), counts


def build_graph(path: GazePath, radius_mm: float | None = None) -> AttentionGraph:
    """Cluster the path within each of its 3D spaces."""
    node, count = np.zeros(len(path), np.intp), 0
    for space, rows in groups(path.space):
        labels = cluster(path.millimetres[rows], radius_mm or default_radius(path.stacks[space].geometry))
        node[rows] = labels + count
        count += labels.max() + 1
    unranked = AttentionGraph(path, node)
    ranking = np.lexsort((-unranked.samples, -unranked.exponent))
    return AttentionGraph(path, np.argsort(ranking)[node])


def default_radius(geometry: Geometry) -> float:
    width, height = pixel_mm(geometry)
    return min(RADIUS_MM, max(geometry.shape[2] * width, geometry.shape[1] * height) / RADII_ACROSS)
