"""A weighted, undirected graph as arrays."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from gazemark.gaze.attention.path import Indices
from gazemark.studies.coordinates import Floats


@dataclass(frozen=True, eq=False)
class Network:
    size: int
    edges: Indices
    """(edges, 2): each pair of nodes once, the lower first."""
    weights: Floats

    @cached_property
    def degrees(self) -> Floats:
        """The summed weight at each node: the diagonal of the Laplacian."""
        return np.bincount(self.edges.ravel(), np.repeat(self.weights, 2), self.size).astype(float)

    @cached_property
    def adjacency(self) -> Any:
        """A symmetric SciPy sparse array."""
        from scipy.sparse import csr_array

        rows, columns = self.edges.ravel(), self.edges[:, ::-1].ravel()
        order = np.argsort(rows, kind="stable")
        starts = np.r_[0, np.cumsum(np.bincount(rows, minlength=self.size))]
        parts = np.repeat(self.weights, 2)[order], columns[order].astype(np.int32), starts.astype(np.int32)
        return csr_array(parts, shape=(self.size, self.size))

    @cached_property
    def component(self) -> Indices:
        """Equal for the nodes that a path joins."""
        from scipy.sparse.csgraph import connected_components

        # The array is symmetric already, and asking for "strong" spares SciPy transposing it.
        return connected_components(self.adjacency, connection="strong")[1] if self.size else np.empty(0, np.intp)

    @property
    def components(self) -> int:
        return int(self.component.max(initial=-1)) + 1

    def laplacian(self) -> Floats:
        """Equation 1, dense."""
        matrix = np.diag(self.degrees)
        first, second = self.edges.T
        matrix[first, second] = matrix[second, first] = -self.weights
        return matrix
