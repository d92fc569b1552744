"""BIRCH (Zhang et al. 1996) on gaze points: step 2 of Khosravan et al."""

import numpy as np

from gazemark.gaze.attention.path import Indices
from gazemark.studies.coordinates import Floats

CELL_RADII = 0.8
"""The side of the cells that points are pooled in before BIRCH sees them, in cluster radii."""
REDISTRIBUTIONS = 2


def cluster(points: Floats, radius: float) -> Indices:
    """A cluster number for each point, from 0 and without gaps.

    scikit-learn inserts one point at a time in Python, so it is given one point for each occupied cell. The fullest
    cells go first, which starts a cluster on each place of dwell and not on whichever side the eyes came from. The
    points then move to the nearest centroid, as in BIRCH's last phase.
    """
    from scipy.spatial import cKDTree
    from sklearn import config_context
    from sklearn.cluster import Birch

    points = points - points.min(axis=0)
    corners = (points / (radius * CELL_RADII)).astype(np.intp)
    cell = renumber(np.ravel_multi_index(tuple(corners.T), tuple(corners.max(axis=0) + 1)))
    cells, counts = means(points, cell), np.bincount(cell)

    with config_context(assume_finite=True, skip_parameter_validation=True):
        birch = Birch(threshold=radius, n_clusters=None, compute_labels=False)
        centres = birch.fit(cells[np.argsort(-counts, kind="stable")]).subcluster_centers_
    for _ in range(REDISTRIBUTIONS):
        centres = means(cells, renumber(cKDTree(centres).query(cells)[1]), counts)
    return renumber(cKDTree(centres).query(points)[1])


def means(points: Floats, labels: Indices, weights: Indices | None = None) -> Floats:
    """The centroid of each label's points."""
    weighted = points if weights is None else points * weights[:, None]
    sums = np.column_stack([np.bincount(labels, axis) for axis in weighted.T])
    return sums / np.bincount(labels, weights)[:, None]


def renumber(labels: Indices) -> Indices:
    """The same groups in the same order, numbered from 0 without gaps."""
    if labels.max() > 8 * len(labels) + 4096:
        return np.unique(labels, return_inverse=True)[1]
    return (np.cumsum(np.bincount(labels) > 0) - 1)[labels]
