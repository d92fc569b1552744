"""Which images were on the screens at a time."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from gazemark.gaze.recording import View


class Timeline:
    def __init__(self, views: Sequence[View]) -> None:
        self.views = views
        self.start = np.array([view.start for view in views])
        self.end = np.array([view.end for view in views])
        self._ended_by = np.maximum.accumulate(self.end)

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
