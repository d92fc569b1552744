"""The rule of Stember et al. (2020): the mean of the gaze samples nearest the keyword's start and end."""

from collections.abc import Sequence

import numpy as np

from gazemark.annotations.fusion.timeline import Timeline
from gazemark.annotations.label import GAZE_LOST, GAZE_OFF_IMAGE, Label
from gazemark.gaze.recording import Recording, Samples
from gazemark.speech.words import Mention
from gazemark.studies.coordinates import ScreenPoints, Voxel, screen_to_image

FARTHEST_SAMPLE_S = 1.0
"""The paper sets no bound. A sample from further away than a long blink says nothing about the keyword."""


def label_by_paper(recording: Recording, mentions: Sequence[Mention]) -> list[Label]:
    """A label for each mention. The rule has no confidence of its own, so a label gets its keyword's probability."""
    timeline = Timeline(recording)
    valid = [_valid(track.samples) for track in recording.tracks]
    return [_label(mention, valid, timeline, recording) for mention in mentions]


def _label(mention: Mention, valid: list[Samples], timeline: Timeline, recording: Recording) -> Label:
    interval = mention.keyword.start, mention.keyword.end
    means = {track: mean for track, samples in enumerate(valid) if (mean := _mean(samples, interval)) is not None}
    for index in timeline.during(interval[0], interval[0])[::-1]:
        view = recording.views[index]
        if view.track in means and view.placement.shows(means[view.track])[0]:
            geometry = recording.stacks[view.stack].geometry
            x, y, _ = screen_to_image(means[view.track], view.placement, geometry, view.slice)[0].tolist()
            point = Voxel(x, y, view.slice)
            confidence = mention.keyword.probability
            return Label((mention,), view.stack, view.slice, point, confidence, interval, point, view.track)
    view = timeline.latest(interval[0])
    reason = GAZE_OFF_IMAGE if means else GAZE_LOST
    return Label((mention,), view.stack, view.slice, None, 0.0, interval, track=view.track, unplaced_because=reason)


def _valid(samples: Samples) -> Samples:
    kept = np.isfinite(samples.points).all(axis=1)
    return Samples(samples.time[kept], ScreenPoints(samples.points[kept]))


def _mean(samples: Samples, times: tuple[float, float]) -> ScreenPoints | None:
    if not len(samples):
        return None
    after = np.searchsorted(samples.time, times)
    neighbours = np.clip([after - 1, after], 0, len(samples) - 1)
    gaps = np.abs(samples.time[neighbours] - times)
    if gaps.min(axis=0).max() > FARTHEST_SAMPLE_S:
        return None
    return ScreenPoints(samples.points[neighbours[gaps.argmin(axis=0), [0, 1]]].mean(axis=0, keepdims=True))
