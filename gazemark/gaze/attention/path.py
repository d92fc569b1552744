"""A reading's gaze as one path for each study, at one rate and in millimetres."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from gazemark.gaze.projection import OFF_IMAGE, project
from gazemark.gaze.recording import Recording, Samples, View
from gazemark.studies.coordinates import Floats, Geometry, ImagePoints, ScreenPoints, image_to_patient
from gazemark.studies.stack import Stack

Indices = NDArray[np.intp]

RATE = 60
"""Ticks a second: the rate of the paper's tracker. Every tracker is brought to it."""
PICTURE_MM = 250.0
"""The longer side of an image that states no spacing."""
BLINK_SECONDS = 0.5
"""Up to this long without gaze, the places before and after still count as one move of the eyes."""
LONGEST_SAMPLE_SECONDS = 0.25


@dataclass(frozen=True, eq=False)
class GazePath:
    """The ticks at which the eyes were on one study, in order of time. Lost gaze has no row."""

    stacks: Sequence[Stack]
    time: Floats
    stack: Indices
    """Index into `stacks`."""
    voxels: ImagePoints
    mm_per_degree: Floats
    """How much of the image one degree of the visual field took in, which zooming changes."""

    def __len__(self) -> int:
        return len(self.time)

    def where(self, rows: NDArray[np.bool_] | Indices) -> "GazePath":
        voxels = ImagePoints(self.voxels[rows])
        return GazePath(self.stacks, self.time[rows], self.stack[rows], voxels, self.mm_per_degree[rows])

    @cached_property
    def millimetres(self) -> Floats:
        points = np.empty((len(self), 3))
        for index, rows in groups(self.stack):
            points[rows] = to_millimetres(ImagePoints(self.voxels[rows]), self.stacks[index].geometry)
        return points

    @cached_property
    def space(self) -> Indices:
        """Equal for the ticks whose millimetres can be compared."""
        keys = [space_of(stack) for stack in self.stacks]
        return np.array([keys.index(key) for key in keys], np.intp)[self.stack]

    @cached_property
    def unbroken(self) -> NDArray[np.bool_]:
        """For each step to the next row: no tick is missing between them."""
        return np.diff(self.time) < 1.5 / RATE

    @cached_property
    def linked(self) -> NDArray[np.bool_]:
        """For each step to the next row: no more than a blink lies between them."""
        return np.diff(self.time) <= BLINK_SECONDS


def trace_paths(recording: Recording) -> list[tuple[list[int], GazePath]]:
    """For each study shown, in order of first showing: its stacks' indices in the recording, and the gaze on it."""
    studies: dict[str, list[int]] = defaultdict(list)
    for index in dict.fromkeys(view.stack for view in recording.views):
        studies[recording.stacks[index].study_key].append(index)
    study_of, place_in_study = np.zeros((2, len(recording.stacks)), np.intp)
    for study, indices in enumerate(studies.values()):
        indices.sort()
        study_of[indices], place_in_study[indices] = study, range(len(indices))

    time, view, voxels = _gaze_on_images(recording)
    stack = np.array([shown.stack for shown in recording.views], np.intp)[view]
    mm_per_degree = np.array([_mm_per_degree(shown, recording) for shown in recording.views])[view]
    rows_of = dict(groups(study_of[stack]))
    paths = []
    for study, indices in enumerate(studies.values()):
        rows = rows_of.get(study, np.empty(0, np.intp))
        stacks = [recording.stacks[index] for index in indices]
        path = GazePath(stacks, time[rows], place_in_study[stack[rows]], ImagePoints(voxels[rows]), mm_per_degree[rows])
        paths.append((indices, path))
    return paths


def resample(samples: Samples, origin: float) -> Samples:
    """The nearest sample at each tick from `origin`. A tick in a gap or on a lost sample is left out."""
    if len(samples) < 2:
        return Samples(np.empty(0), ScreenPoints(np.empty((0, 2))))
    ticks = (samples.time - origin) * RATE
    steps = np.diff(ticks)
    # The upper decile, since some trackers deliver in bursts that share nearly one time.
    reach = np.clip(np.quantile(steps, 0.9), 1, LONGEST_SAMPLE_SECONDS * RATE) * 0.75
    middles = ticks[:-1] + steps / 2
    first = np.ceil(np.maximum(ticks - reach, np.r_[ticks[0], middles])).astype(np.int64)
    after = np.ceil(np.minimum(ticks + reach, np.r_[middles, ticks[-1] + 0.5])).astype(np.int64)
    counts = np.where(np.isnan(samples.points[:, 0]), 0, after - first)
    source = np.repeat(np.arange(len(samples)), counts)
    tick = np.arange(len(source)) + (first - np.cumsum(counts) + counts)[source]
    return Samples(origin + tick / RATE, ScreenPoints(samples.points[source]))


def pixel_mm(geometry: Geometry) -> tuple[float, float]:
    """The width and the height of a pixel."""
    width, height = np.linalg.norm(geometry.affine[:3, :2], axis=0) * _picture_scale(geometry)
    return float(width), float(height)


def to_millimetres(voxels: ImagePoints, geometry: Geometry) -> Floats:
    return image_to_patient(voxels, geometry) * _picture_scale(geometry)


def space_of(stack: Stack) -> object:
    """Equal for the stacks that lie in one 3D space."""
    placed = stack.geometry.in_patient and stack.frame_of_reference
    return (stack.study_key, stack.frame_of_reference) if placed else id(stack)


def groups(keys: Indices) -> list[tuple[int, Indices]]:
    """Each distinct key with the rows that hold it, both in ascending order."""
    if not len(keys):
        return []
    order = np.argsort(keys, kind="stable")
    return [(int(keys[rows[0]]), rows) for rows in np.split(order, np.flatnonzero(np.diff(keys[order])) + 1)]


def _picture_scale(geometry: Geometry) -> float:
    """An image without a spacing has columns exactly 1 apart, and rows by its pixels' aspect."""
    if geometry.in_patient or geometry.affine[0, 0] != 1:
        return 1.0
    return PICTURE_MM / max(geometry.shape[2], geometry.shape[1] * abs(geometry.affine[1, 1]))


def _gaze_on_images(recording: Recording) -> tuple[Floats, Indices, Floats]:
    """Time, view and voxel of each tick on an image. Where two trackers claim a tick, the first has it."""
    origin = min((track.samples.time[0] for track in recording.tracks if len(track.samples)), default=0.0)
    parts = [(np.empty(0), np.empty(0, np.intp), np.empty((0, 3)))]
    for index, track in enumerate(recording.tracks):
        samples = resample(track.samples, origin)
        gaze = project(samples, recording, index)
        on_image = gaze.view != OFF_IMAGE
        parts.append((samples.time[on_image], gaze.view[on_image], gaze.points[on_image]))
    time, view, voxels = (np.concatenate(column) for column in zip(*parts, strict=True))
    time, rows = np.unique(time, return_index=True)
    return time, view[rows], voxels[rows]


def _mm_per_degree(view: View, recording: Recording) -> float:
    geometry = recording.stacks[view.stack].geometry
    width, height = pixel_mm(geometry)
    image_area = geometry.shape[1] * height * geometry.shape[2] * width
    screen_area = max(view.placement.rect.width * view.placement.rect.height, 1)
    return recording.tracks[view.track].screen.pixels_per_degree * (image_area / screen_area) ** 0.5
