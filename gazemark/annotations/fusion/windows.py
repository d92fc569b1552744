"""The gaze around one mention, and how well each of its dwells fits the words in time."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gazemark.annotations.fusion.dwells import TYPICAL_FIXATION_S, Dwell, find_dwells
from gazemark.annotations.fusion.glances import Glances
from gazemark.annotations.fusion.timeline import Timeline
from gazemark.annotations.fusion.timing import AFTER_S, BEFORE_S, Features, sentence_start, timing_features
from gazemark.gaze.recording import Recording, View
from gazemark.speech.words import Mention
from gazemark.studies.coordinates import Floats

RIVALS = 3.0
"""Among how many other places the gaze is shared while it is not on the finding."""
UNTIMELY = 0.5
"""What a fixation at quite the wrong time does to its dwell's odds."""
INDEPENDENCE = 0.7
"""Neighbouring fixations are not independent evidence."""
UNSEEN_DWELL = 0.4
"""The share of the time without gaze on an image that a dwell might have filled."""
TICK_S = 0.5


@dataclass(frozen=True, eq=False)
class Window:
    mention: Mention
    shown: View
    """What was on the screen as the sentence began."""
    glances: Glances
    dwells: list[Dwell]
    features: Features
    """A row for each glance, then one for each tick."""
    seconds: Floats
    spaces: NDArray[np.intp]
    """Of each glance."""
    members: Floats
    """A row for each dwell, and a last one for a dwell that the tracker did not see."""
    prior: Floats

    def scores(self, timing: Floats) -> Floats:
        """The log odds, up to a constant, that each dwell or else an unseen one is the finding."""
        gain = np.log(UNTIMELY + RIVALS * np.exp(self.features @ timing))
        return INDEPENDENCE / TYPICAL_FIXATION_S * (self.members @ (gain * self.seconds)) + self.prior

    def seconds_on_images(self, start: float, end: float) -> float:
        return float(self.glances.between(start, end).seconds.sum())

    def lesson(self, chances: Floats) -> tuple[Floats, Floats]:
        """How far each row was on the finding, and the seconds for which that counts: none on other images."""
        same_image = np.array([dwell.space for dwell in self.dwells])[:, None] == self.spaces
        relevant = np.zeros(len(self.seconds))
        relevant[: len(self.spaces)] = chances[:-1] @ same_image
        return chances[:-1] @ self.members[:-1] / np.maximum(relevant, 1e-9), relevant * self.seconds


def open_window(
    mention: Mention, glances: Glances, timing: Floats, denials: Floats, timeline: Timeline, recording: Recording
) -> Window:
    start, end = mention.keyword.start - BEFORE_S, mention.keyword.start + AFTER_S
    glances = glances.between(start, end)
    views = timeline.during(start, end)
    spaces = timeline.space[glances.view]
    visits = {space: _visit(views[timeline.space[views] == space], timeline) for space in set(timeline.space[views])}
    priors = {space: _image_prior(mention, *visit) for space, visit in visits.items()}

    shown = _shown(sentence_start(mention), glances, timeline)
    ticks = np.arange(start, end - TICK_S / 2, TICK_S) + TICK_S / 2
    unseen = _unseen_seconds(glances, ticks)
    appeared, left = visits.get(timeline.space_of_stack[shown.stack], (start, end))
    unseen *= (ticks > appeared) & (ticks < left)

    features = timing_features(np.append(glances.time, ticks), mention, denials)
    odds = np.exp(features[: len(spaces)] @ timing + np.array([priors[space] for space in spaces]) / 2)
    dwells = find_dwells(glances, odds, mention.count + 3, timeline, recording)
    members = np.zeros((len(dwells) + 1, len(features)))
    for row, dwell in zip(members, dwells, strict=False):
        row[: len(spaces)] = dwell.members
    members[-1, len(spaces) :] = UNSEEN_DWELL
    prior = np.array([*(priors[dwell.space] for dwell in dwells), 0.5])
    return Window(mention, shown, glances, dwells, features, np.append(glances.seconds, unseen), spaces, members, prior)


def _shown(time: float, glances: Glances, timeline: Timeline) -> View:
    """Of several viewports, the one that was looked at nearest that time."""
    views = timeline.during(time, time)
    on_them = np.flatnonzero(np.isin(timeline.stack[glances.view], timeline.stack[views]))
    if not len(on_them):
        return timeline.latest(time)
    nearest = glances.view[on_them][np.argmin(np.abs(glances.time[on_them] - time))]
    return timeline.views[views[np.argmax(timeline.stack[views] == timeline.stack[nearest])]]


def _visit(views: NDArray[np.intp], timeline: Timeline) -> tuple[float, float]:
    return timeline.start[views].min(), timeline.end[views].max()


def _image_prior(mention: Mention, appeared: float, left: float) -> float:
    """Log odds of an image being the one meant. Speech lags, so a sentence belongs where it began."""
    began, keyword = sentence_start(mention), mention.keyword.start
    too_new = np.interp(appeared - began, [-1.5, 0, 0.4], [0, -1.5, -4])
    time_to_look = np.interp(keyword - appeared, [-0.5, 0.5, 2, 4.5], [3, 1.5, 1, 0.3])
    return float(too_new * time_to_look + np.interp(began - left, [0, 0.3, 3], [0, -2, -6]))


def _unseen_seconds(glances: Glances, ticks: Floats) -> Floats:
    """Time without a glance in each tick, beyond what saccades take."""
    starts = glances.time - glances.seconds / 2
    overlap = np.minimum(starts + glances.seconds, ticks[:, None] + TICK_S / 2)
    overlap -= np.maximum(starts, ticks[:, None] - TICK_S / 2)
    return np.maximum(TICK_S - np.maximum(overlap, 0).sum(axis=1) / 0.7, 0)
