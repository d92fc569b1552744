"""Fixations, cut wherever the display changed and placed in the patient."""

from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np
from numpy.typing import NDArray

from gazemark.annotations.fusion.offset import OffsetCurve
from gazemark.annotations.fusion.timeline import Timeline
from gazemark.gaze.fixations import Fixations
from gazemark.gaze.projection import OFF_IMAGE, project
from gazemark.gaze.recording import Recording, Samples
from gazemark.studies.coordinates import Floats, ImagePoints, ScreenPoints, image_to_patient

LONGEST_S = 0.4
"""Longer fixations are cut, so that each part is weighed at its own time."""


@dataclass(frozen=True, eq=False)
class Glances:
    """Parts of fixations on images, from all screens, in order of time."""

    time: Floats
    seconds: Floats
    share: Floats
    """Of its fixation. The parts of one fixation repeat one error, so together they count as one measurement."""
    view: NDArray[np.intp]
    position: Floats
    """(N, 3) in the space of the view's stack."""
    removed: Floats
    """(N, 2): the tracker's offset that was taken off, in screen millimetres."""

    def __getitem__(self, rows: slice | NDArray[np.intp]) -> "Glances":
        return Glances(*(getattr(self, field.name)[rows] for field in fields(self)))

    def between(self, start: float, end: float) -> "Glances":
        return self[slice(*np.searchsorted(self.time, [start, end]))]


def place_glances(
    recording: Recording, timeline: Timeline, fixations: Sequence[Fixations], offsets: Sequence[OffsetCurve]
) -> Glances:
    tracks = [
        _on_track(recording, timeline, *each) for each in zip(range(len(offsets)), fixations, offsets, strict=True)
    ]
    glances = Glances(*(np.concatenate([getattr(one, field.name) for one in tracks]) for field in fields(Glances)))
    return glances[np.argsort(glances.time, kind="stable")]


def _on_track(
    recording: Recording, timeline: Timeline, track: int, fixations: Fixations, offset: OffsetCurve
) -> Glances:
    start, end, source = _cut(fixations, np.concatenate([timeline.start, timeline.end]))
    time = (start + end) / 2
    removed = offset.at(time)
    points = fixations.points[source] - removed * recording.tracks[track].screen.pixels_per_mm
    gaze = project(Samples(time, ScreenPoints(points)), recording, track)
    share = (end - start) / (fixations.end - fixations.start)[source]
    glances = Glances(time, end - start, share, gaze.view, gaze.points, removed)[np.flatnonzero(gaze.view != OFF_IMAGE)]

    stacks = timeline.stack[glances.view]
    order = np.argsort(stacks, kind="stable")
    shown, firsts = np.unique(stacks[order], return_index=True)
    for stack, rows in zip(shown, np.split(order, firsts)[1:], strict=True):
        glances.position[rows] = image_to_patient(ImagePoints(glances.position[rows]), recording.stacks[stack].geometry)
    return glances


def _cut(fixations: Fixations, changes: Floats) -> tuple[Floats, Floats, NDArray[np.intp]]:
    """Start, end and fixation of each part."""
    lengths = fixations.end - fixations.start
    parts = np.ceil(lengths / LONGEST_S).astype(int)
    owner = np.repeat(np.arange(len(fixations)), parts)
    rank = np.arange(len(owner)) - (np.cumsum(parts) - parts)[owner]
    starts = fixations.start[owner] + rank * lengths[owner] / parts[owner]
    edges = np.unique(np.concatenate([starts, fixations.end, changes]))
    source = np.searchsorted(fixations.start, edges[:-1], side="right") - 1
    within = np.flatnonzero(edges[:-1] < np.append(fixations.end, -np.inf)[source])
    return edges[within], edges[within + 1], source[within]
