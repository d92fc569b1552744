"""How a reader searched: fixations on the images, travel through the slices, and moves between series."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gazemark.gaze.attention.clustering import means, renumber
from gazemark.gaze.attention.path import RATE, GazePath, Indices, pixel_mm
from gazemark.gaze.fixations import detect_fixations
from gazemark.gaze.recording import Samples, Screen
from gazemark.studies.coordinates import Floats, ScreenPoints

DEPTH_STEP_MM = 5.0
SHIFT_MM = 30.0
"""Scrolling by DEPTH_STEP_MM and moving the eyes this far within the slice weigh the same in the drilling index."""
LONGEST_SCROLL_MM = 15.0
"""A longer step is a jump with the scroll bar, which shows none of the slices between."""
GLANCE_SECONDS = 0.1
"""A shorter stay on a series is the eyes crossing its viewport."""

ANY_SCREEN = Screen(1920, 1080, 527, 650)
"""The fixation detector takes pixels and turns them back into degrees, so the screen cancels out."""


class Stay(NamedTuple):
    start: float
    end: float
    stack: int
    slice: int


@dataclass(frozen=True, eq=False)
class Stops:
    """Fixations in order of time."""

    start: Floats
    seconds: Floats
    voxels: Floats


def stays(path: GazePath) -> list[Stay]:
    """Slice against time: each stretch in which the eyes were on one slice."""
    if not len(path):
        return []
    slices = path.voxels[:, 2].astype(np.intp)
    first = np.flatnonzero(np.r_[True, (np.diff(path.stack) != 0) | (np.diff(slices) != 0) | ~path.linked])
    last = np.r_[first[1:], len(path)] - 1
    columns = path.time[first].round(3), (path.time[last] + 1 / RATE).round(3), path.stack[first], slices[first]
    return [Stay(*row) for row in zip(*(column.tolist() for column in columns), strict=True)]


def stops(path: GazePath) -> Stops:
    """The fixations of a path that lies on one series."""
    degrees = path.voxels[:, :2] * pixel_mm(path.stacks[path.stack[0]].geometry) / path.mm_per_degree[:, None]
    found = detect_fixations(Samples(path.time, ScreenPoints(degrees * ANY_SCREEN.pixels_per_degree)), ANY_SCREEN)
    fixation = np.searchsorted(found.start, path.time, side="right") - 1
    rows = (fixation >= 0) & (path.time < np.r_[found.end, 0][fixation])
    if not rows.any():
        return Stops(np.empty(0), np.empty(0), np.empty((0, 3)))
    labels = renumber(fixation[rows])
    return Stops(found.start[np.unique(fixation[rows])], np.bincount(labels) / RATE, means(path.voxels[rows], labels))


def drilling_index(path: GazePath) -> float | None:
    """From 0, a scanner who searches each slice before the next, to 1, a driller who holds the eyes and scrolls.

    The terms are those of Drew et al. (2013). None where nothing was scrolled.
    """
    depth = shifts = 0.0
    for stack, on_series in split_by_series(path).items():
        geometry = path.stacks[stack].geometry
        if geometry.shape[0] == 1 or not len(on_series):
            continue
        scrolls = np.abs(np.diff(on_series.voxels[:, 2]))[on_series.linked] * geometry.spacing[0]
        depth += np.minimum(scrolls, LONGEST_SCROLL_MM).sum() / DEPTH_STEP_MM
        moves = np.diff(stops(on_series).voxels[:, :2], axis=0) * pixel_mm(geometry)
        shifts += (np.linalg.norm(moves, axis=1) >= SHIFT_MM).sum()
    return float(depth / (depth + shifts)) if depth else None


def series_of(path: GazePath) -> Indices:
    """For each stack of the path, the first stack of its series: the phases of a series count as one."""
    keys = [
        index if stack.number is None else (stack.number, stack.frame_of_reference, stack.geometry.shape)
        for index, stack in enumerate(path.stacks)
    ]
    return np.array([keys.index(key) for key in keys], np.intp)


def split_by_series(path: GazePath) -> dict[int, GazePath]:
    """The gaze on each series that was shown, by its first stack."""
    series = series_of(path)
    return {stack: path.where(series[path.stack] == stack) for stack in np.unique(series).tolist()}


def transitions(path: GazePath) -> list[tuple[int, int, int]]:
    """From which series to which, and how often. A series is named by its first stack."""
    if not len(path):
        return []
    series = series_of(path)[path.stack]
    first = np.flatnonzero(np.r_[True, np.diff(series) != 0])
    visited = series[first][np.diff(np.r_[first, len(path)]) >= GLANCE_SECONDS * RATE]
    moves = np.column_stack([visited[:-1], visited[1:]])
    pairs, counts = np.unique(moves[moves[:, 0] != moves[:, 1]], axis=0, return_counts=True)
    return [(source, target, count) for (source, target), count in zip(pairs.tolist(), counts.tolist(), strict=True)]
