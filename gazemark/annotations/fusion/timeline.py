"""Which images were on the screens at a time, and how large."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from gazemark.gaze.recording import Recording, View
from gazemark.studies.stack import Stack


class Timeline:
    """The arrays have an entry for each view."""

    def __init__(self, recording: Recording) -> None:
        self.views = views = recording.views
        self.start = np.array([view.start for view in views])
        self.end = np.array([view.end for view in views])
        self.stack = np.array([view.stack for view in views])
        self.slice = np.array([view.slice for view in views])
        self._ended_by = np.maximum.accumulate(self.end)

        self.space_of_stack = spaces_of(recording.stacks)
        self.space = self.space_of_stack[self.stack]

        per_mm = np.array([recording.tracks[view.track].screen.pixels_per_mm for view in views])
        areas = np.array([_area(stack.geometry.shape, stack.geometry.spacing) for stack in recording.stacks])
        drawn = np.array([view.placement.rect.width * view.placement.rect.height for view in views]) / per_mm**2
        self.scale = np.sqrt(areas[self.stack] / drawn)
        """Units of the space in a millimetre of screen."""
        viewports = [view.placement.clip or view.placement.rect for view in views]
        self.visible_mm2 = np.minimum(drawn, np.array([rect.width * rect.height for rect in viewports]) / per_mm**2)

    def during(self, start: float, end: float) -> NDArray[np.intp]:
        """Indices of the views that overlap the interval, in order of start."""
        first = np.searchsorted(self._ended_by, start, side="right")
        last = np.searchsorted(self.start, end, side="right")
        return first + np.flatnonzero(self.end[first:last] > start)

    def latest(self, time: float) -> View:
        """The view on top at that time; in a gap the one before it, and before the reading the first."""
        shown = self.during(time, time)
        if len(shown):
            return self.views[shown[-1]]
        return self.views[max(int(np.searchsorted(self.start, time)) - 1, 0)]


def _area(shape: tuple[int, int, int], spacing: tuple[float, float, float]) -> float:
    return shape[1] * spacing[1] * shape[2] * spacing[2]


def spaces_of(stacks: Sequence[Stack]) -> NDArray[np.intp]:
    """A number for each stack, equal for those whose positions can be compared, such as the series of one scan."""
    first: dict[object, int] = {}
    spaces = []
    for index, stack in enumerate(stacks):
        is_placed = stack.geometry.in_patient and stack.frame_of_reference
        spaces.append(first.setdefault((stack.study_key, stack.frame_of_reference) if is_placed else index, index))
    return np.array(spaces)


def studies_of(stacks: Sequence[Stack]) -> list[int]:
    """A number for each stack, equal for the series of one study. A picture stands alone."""
    first: dict[str, int] = {}
    return [
        first.setdefault(stack.study_key, space) if stack.geometry.in_patient and stack.study_key else space
        for stack, space in zip(stacks, spaces_of(stacks).tolist(), strict=True)
    ]
