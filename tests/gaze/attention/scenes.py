"""Small recordings with known gaze."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.transform import Rotation

from gazemark.gaze.attention.graph import build_graph
from gazemark.gaze.attention.network import Network
from gazemark.gaze.attention.path import trace_paths
from gazemark.gaze.recording import Recording, Samples, Screen, Track, View
from gazemark.studies.coordinates import Geometry, Placement, Rect

SCREEN = Screen(1920, 1080, 527, 650)
LEFT = Placement(Rect(100, 50, 800, 600))
RIGHT = Placement(Rect(1000, 50, 800, 600))
LOST = (np.nan, np.nan)


@dataclass(eq=False)
class Scan:
    geometry: Geometry
    study_key: str = "study"
    frame_of_reference: str = "frame"
    number: int | None = 1
    phase: int = 0


def oblique(shape=(20, 300, 400), spacing=(0.8, 0.8, 3.0)):
    affine = np.eye(4)
    affine[:3, :3] = Rotation.from_euler("xz", [23, 10], degrees=True).as_matrix() * spacing
    affine[:3, 3] = (-120, 40, 310)
    return Geometry(shape, affine)


def picture(rows, columns):
    return Geometry((1, rows, columns), np.eye(4), in_patient=False)


def gaze(looks, rate=60):
    """Samples of looks, each (seconds, screen position)."""
    ends = np.cumsum([seconds for seconds, _ in looks])
    time = np.arange(round(ends[-1] * rate)) / rate
    return Samples(time, np.array([place for _, place in looks], float)[np.searchsorted(ends, time + 1e-9)])


def recording(looks, stacks=None, views=None, rate=60):
    samples = gaze(looks, rate)
    views = views or [View(0, samples.time[-1] + 1, 0, 0, LEFT)]
    return Recording([Track(SCREEN, samples)], views, stacks or [Scan(oblique())])


def only_graph(read):
    [(_, path)] = trace_paths(read)
    return build_graph(path)


def random_network(size, edges, seed, connected=True):
    rng = np.random.default_rng(seed)
    walk = rng.permutation(size)
    pairs = rng.integers(size, size=(edges, 2))
    if connected:
        pairs = np.vstack([pairs, np.column_stack([walk[:-1], walk[1:]])])
    pairs = np.unique(np.sort(pairs[pairs[:, 0] != pairs[:, 1]], axis=1), axis=0)
    return Network(size, pairs, rng.lognormal(0, 1.5, len(pairs)))
