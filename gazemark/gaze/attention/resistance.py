"""Effective resistances, where each edge conducts by its weight."""

from functools import cache
from typing import Any

import numpy as np

from gazemark.gaze.attention.network import Network
from gazemark.studies.coordinates import Floats

EXACT_NODES = 2500
"""Up to here a dense inverse takes 50 MB and is about as quick as the estimate."""
PROJECTIONS = 128
"""An estimated resistance has a relative standard error of at most sqrt(2 / PROJECTIONS)."""
BLOCK = 32
TOLERANCE = 1e-3


def effective_resistances(network: Network) -> Floats:
    """The resistance between the two ends of each edge."""
    if not len(network.edges):
        return np.empty(0)
    return exact_resistances(network) if network.size <= EXACT_NODES else estimated_resistances(network)


def exact_resistances(network: Network) -> Floats:
    """Tying one node of each component to the ground changes no resistance, and lets Cholesky invert the Laplacian."""
    from scipy.linalg.lapack import dpotrf, dpotri

    matrix = network.laplacian()
    grounded = np.unique(network.component, return_index=True)[1]
    matrix[grounded, grounded] += network.weights.max()
    # On a busy machine, BLAS threads that wait for each other make this a hundred times slower.
    with _thread_pools().limit(limits=1, user_api="blas"):
        inverse = dpotri(dpotrf(matrix.T, overwrite_a=True)[0], overwrite_c=True)[0]
    first, second = network.edges.T
    return inverse[first, first] + inverse[second, second] - 2 * inverse[first, second]


def estimated_resistances(network: Network) -> Floats:
    """The random projection of Spielman and Srivastava (2011), in memory that is linear in the edges."""
    from scipy.sparse import csr_array

    count = len(network.edges)
    signs, starts = np.tile(np.array([1, -1], np.float32), count), np.arange(0, 2 * count + 1, 2)
    incidence = csr_array((signs, network.edges.ravel(), starts), shape=(count, network.size))
    random = np.random.default_rng(0)
    roots = np.sqrt(network.weights)[:, None]
    squares = np.zeros(count)
    for _ in range(PROJECTIONS // BLOCK):
        currents = incidence.T @ (roots * (random.integers(2, size=(count, BLOCK), dtype=np.int8) * 2 - 1))
        drops = incidence @ _potentials(network, currents)
        squares += np.einsum("ij,ij->i", drops, drops)
    return np.minimum(squares / PROJECTIONS, 1 / network.weights)


@cache
def _thread_pools() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


def _potentials(network: Network, currents: Floats) -> Floats:
    """Solve L x = currents by conjugate gradients, all columns at once (SciPy's solver takes one at a time)."""
    degrees = np.where(network.degrees > 0, network.degrees, 1)[:, None]
    solution, residual = np.zeros_like(currents), currents
    direction = residual / degrees
    energy = np.einsum("ij,ij->j", residual, direction)
    goal = energy.sum() * TOLERANCE**2
    for _ in range(network.size):
        flow = degrees * direction - network.adjacency @ direction
        step = energy / np.einsum("ij,ij->j", direction, flow)
        solution += step * direction
        residual -= step * flow
        scaled = residual / degrees
        energy, previous = np.einsum("ij,ij->j", residual, scaled), energy
        if energy.sum() <= goal:
            break
        direction = scaled + energy / previous * direction
    return solution
