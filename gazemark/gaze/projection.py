"""Gaze on the screen becomes gaze on the images."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gazemark.gaze.recording import Recording, Samples
from gazemark.studies.coordinates import ImagePoints, ScreenPoints, screen_to_image

OFF_IMAGE = -1


@dataclass(frozen=True, eq=False)
class ImageGaze:
    """A row for each sample that was projected."""

    view: NDArray[np.intp]
    """Index into the recording's views, or OFF_IMAGE where gaze was lost or beside every image."""
    points: ImagePoints
    """NaN where the view is OFF_IMAGE."""


def project(samples: Samples, recording: Recording, track: int = 0) -> ImageGaze:
    """Find what lay under each sample of one screen. Where views overlap, the later one is on top."""
    views = np.full(len(samples), OFF_IMAGE, np.intp)
    points = np.full((len(samples), 3), np.nan)
    for index, view in enumerate(recording.views):
        if view.track != track:
            continue
        first, last = np.searchsorted(samples.time, [view.start, view.end])
        hits = first + np.flatnonzero(view.placement.shows(ScreenPoints(samples.points[first:last])))
        views[hits] = index
        geometry = recording.stacks[view.stack].geometry
        points[hits] = screen_to_image(ScreenPoints(samples.points[hits]), view.placement, geometry, view.slice)
    return ImageGaze(views, ImagePoints(points))
