"""The tracker's offset through a reading: measured gaze less true gaze, in screen millimetres.

It is a hidden Markov model on a grid of offsets. The offset drifts slowly and now and then jumps, as after a new
calibration. Each piece of evidence is a likelihood over the grid, which may have several peaks or none.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray
from scipy.fft import dct

from gazemark.gaze.recording import Track
from gazemark.studies.coordinates import Floats

Grid = NDArray[np.float32]
"""A value for each offset: (x, y) along AXIS."""

STEP_MM = 2.5
AXIS = np.arange(-18, 19) * STEP_MM

DRIFT_MM2_PER_S = 0.04
SECONDS_BETWEEN_JUMPS = 10_000
SIZES_MM = {2.5: 0.1, 7.0: 0.6, 14.0: 0.3}
"""Standard deviations of trackers' offsets along an axis, and how common each is taken to be."""
TARGET_ERROR_MM = 4.5


@dataclass(frozen=True, eq=False)
class Evidence:
    time: float
    likelihood: Grid


@dataclass(frozen=True, eq=False)
class OffsetCurve:
    time: Floats = field(default_factory=lambda: np.zeros(1))
    offset: Floats = field(default_factory=lambda: np.zeros((1, 2)))

    def at(self, time: Floats) -> Floats:
        return np.column_stack([np.interp(time, self.time, axis) for axis in self.offset.T])


def bells(centres: Floats, variances: Floats) -> tuple[Floats, Floats]:
    """Normal densities about (N, 2) offsets, as their factors along x and along y, each (N, AXIS)."""
    spread = variances[:, None, None]
    densities = np.exp(-((AXIS - centres[:, :, None]) ** 2) / (2 * spread)) / np.sqrt(2 * np.pi * spread)
    return densities[:, 0], densities[:, 1]


def mixture(weights: Floats, centres: Floats, variances: Floats) -> Grid:
    across, down = bells(centres, variances)
    return ((across.T * weights) @ down).astype(np.float32)


def measured(time: float, weights: Floats, offsets: Floats, variances: Floats) -> Evidence:
    """One of these offsets was seen, unless the reader was looking elsewhere."""
    return Evidence(time, mixture(weights, offsets, variances) + np.float32(1e-5))


def target_evidence(track: Track) -> list[Evidence]:
    evidence = []
    for target in track.targets:
        # The eyes take a moment to reach a target that has just appeared.
        settled = target.start + min(0.4, (target.end - target.start) / 2)
        points = track.samples.points[slice(*np.searchsorted(track.samples.time, [settled, target.end]))]
        points = points[np.isfinite(points).all(axis=1)]
        if len(points):
            offset = (np.median(points, axis=0) - [target.x, target.y]) / track.screen.pixels_per_mm
            evidence.append(measured(target.end, np.ones(1), offset[None], np.array([TARGET_ERROR_MM**2])))
    return evidence


def follow_offset(track: Track, evidence: Sequence[Evidence]) -> tuple[OffsetCurve, Grid]:
    """The mean offset over time, and for each piece of evidence the belief that all the others give."""
    beliefs = np.empty((len(evidence), len(AXIS), len(AXIS)), np.float32)
    for index, past in _forwards(track, evidence):
        beliefs[index] = past
    if is_pointer(track) or not evidence:
        return OffsetCurve(), beliefs
    future, times, means = np.ones_like(_PRIOR), [], []
    for index, gap, jump in reversed(_steps(evidence)):
        beliefs[index] = _normalised(beliefs[index] * future)
        posterior = _normalised(beliefs[index] * evidence[index].likelihood)
        times.append(evidence[index].time)
        means.append([posterior.sum(axis=1) @ AXIS, posterior.sum(axis=0) @ AXIS])
        future = _normalised(future * evidence[index].likelihood)
        future = (1 - jump) * _drifted(future, gap) + jump * np.sum(_PRIOR * future)
    return OffsetCurve(np.array(times[::-1]), np.array(means[::-1])), beliefs


def agreement(track: Track, evidence: Sequence[Evidence]) -> float:
    """The log likelihood of all the evidence under one slowly drifting offset."""
    return sum(float(np.log(np.vdot(past, evidence[index].likelihood))) for index, past in _forwards(track, evidence))


def _forwards(track: Track, evidence: Sequence[Evidence]) -> Iterator[tuple[int, Floats]]:
    """In order of time, each piece of evidence with the belief that the earlier ones give."""
    past = _PRIOR
    for index, gap, jump in _steps(evidence):
        past = _NO_OFFSET if is_pointer(track) else (1 - jump) * _drifted(past, gap) + jump * _PRIOR
        yield index, past
        past = _normalised(past * evidence[index].likelihood)


def _steps(evidence: Sequence[Evidence]) -> list[tuple[int, float, float]]:
    """Index, seconds since the piece before, and the chance of a jump in that time."""
    times = np.array([piece.time for piece in evidence])
    order = np.argsort(times, kind="stable")
    gaps = np.diff(times[order], prepend=times[order[:1]])
    return list(zip(order.tolist(), gaps.tolist(), (-np.expm1(-gaps / SECONDS_BETWEEN_JUMPS)).tolist(), strict=True))


def is_pointer(track: Track) -> bool:
    """A mouse has no offset."""
    return track.source == "pointer"


def _normalised(grid: Floats) -> Floats:
    return grid / grid.sum()


def _drifted(grid: Floats, seconds: float) -> Floats:
    """Diffusion, which in the cosine basis is exact even for a blur much finer than the grid."""
    blur = (_COSINES.T * np.exp(-_DECAY * seconds)) @ _COSINES
    return np.maximum(blur @ grid @ blur, 1e-14)


_COSINES = dct(np.eye(len(AXIS)), axis=0, norm="ortho")
_DECAY = DRIFT_MM2_PER_S / STEP_MM**2 * (1 - np.cos(np.pi * np.arange(len(AXIS)) / len(AXIS)))
_PRIOR = _normalised(
    mixture(np.array([*SIZES_MM.values()]), np.zeros((len(SIZES_MM), 2)), np.square([*SIZES_MM])).astype(float)
)
_NO_OFFSET = np.outer(AXIS == 0, AXIS == 0).astype(float)
