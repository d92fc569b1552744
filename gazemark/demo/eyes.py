"""What an eye tracker would report of a simulated reader. The demo and the benchmarks share it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.signal import lfilter

from gazemark.gaze.recording import Samples, Screen
from gazemark.studies.coordinates import Floats, ScreenPoints

SACCADE_S = 0.04


class Look(NamedTuple):
    """Where on the screen the eyes rest, from `start` until the next look. NaN while they are elsewhere."""

    start: float
    x: float
    y: float


@dataclass(frozen=True)
class Tracker:
    """Errors are millimetres on the screen; all but the offset are standard deviations along each axis."""

    rate: float = 60
    offset_mm: tuple[float, float] = (6, -8)
    drift_mm: float = 2.5
    drift_s: float = 300
    """The time over which the drift forgets its past."""
    stretch: float = 0.01
    """Error that grows towards the screen's edges, as a share of the distance from its centre."""
    scatter_mm: float = 4
    """Error that changes from one fixation to the next."""
    noise_mm: float = 1.2
    blinks_per_minute: float = 14
    lost_share: float = 0.0
    """Single samples lost at random."""


def fixation_seconds(rng: np.random.Generator, median: float = 0.3) -> float:
    return float(np.clip(rng.lognormal(np.log(median), 0.45), 0.1, 1.6))


def measure(looks: Sequence[Look], end: float, screen: Screen, tracker: Tracker, rng: np.random.Generator) -> Samples:
    table = np.array(looks)
    time = np.arange(table[0, 0], end, 1 / tracker.rate)
    scale = screen.pixels_per_mm
    rests = table[:, 1:] + rng.normal(0, tracker.scatter_mm * scale, (len(table), 2))
    current = np.searchsorted(table[:, 0], time, side="right") - 1
    arrived = np.clip((time - table[current, 0]) / SACCADE_S, 0, 1)[:, None]
    origin = rests[np.maximum(current - 1, 0)]
    points = np.where(arrived < 1, origin + arrived**2 * (3 - 2 * arrived) * (rests[current] - origin), rests[current])

    points += (points - [screen.width_px / 2, screen.height_px / 2]) @ rng.normal(0, tracker.stretch, (2, 2))
    points += (tracker.offset_mm + _drift(len(time), tracker, rng)) * scale
    points += rng.normal(0, tracker.noise_mm * scale, points.shape)
    for start in rng.uniform(time[0], end, rng.poisson(tracker.blinks_per_minute * (end - time[0]) / 60)):
        points[slice(*np.searchsorted(time, [start, start + rng.uniform(0.1, 0.35)]))] = np.nan
    points[rng.random(len(time)) < tracker.lost_share] = np.nan
    return Samples(time, ScreenPoints(points))


def _drift(count: int, tracker: Tracker, rng: np.random.Generator) -> Floats:
    kept = np.exp(-1 / (tracker.rate * tracker.drift_s))
    steps = rng.normal(0, tracker.drift_mm, (count, 2))
    steps[1:] *= np.sqrt(1 - kept**2)
    return lfilter([1], [1, -kept], steps, axis=0)
