"""The few places on which the glances of a window gather, across slices, zoom and viewports."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gazemark.annotations.fusion.glances import Glances
from gazemark.annotations.fusion.offset import is_pointer
from gazemark.annotations.fusion.timeline import Timeline
from gazemark.gaze.recording import Recording, View
from gazemark.studies.coordinates import Floats, PatientPoints, image_to_screen, patient_to_image

SCATTER_MM = 5.5
"""How far fixations on one point spread on the screen, through the eye's error and the tracker's."""
POINTER_SCATTER_MM = 1.5
LOCAL_SHARE = 0.55
"""As a share of the scatter, the error that belongs to one region of the screen and so does not average out."""
SIZES_MM = np.array([2.5, 6, 12, 21])
"""How far they spread besides, over findings from small to large."""
SIZE_PRIOR = np.array([0, 0, -0.5, -2.0])
TYPICAL_FIXATION_S = 0.35
MOST_SEEDS = 20


@dataclass(frozen=True, eq=False)
class Dwell:
    members: Floats
    """How far each glance of the window belongs to it, from 0 to 1."""
    view: View
    """The one that showed it best. The rest is in millimetres on that view's screen."""
    scale: float
    space: int
    centre: Floats
    """As the tracker measured it, offset and all."""
    removed: Floats
    variance: float
    """Of the centre along each axis."""
    spread: float
    interval: tuple[float, float]


def find_dwells(glances: Glances, odds: Floats, most: int, timeline: Timeline, recording: Recording) -> list[Dwell]:
    """Strongest first. `odds` are those of each glance being on the finding, from its time alone."""
    if not len(odds):
        return []
    counts = glances.seconds / TYPICAL_FIXATION_S
    gain, variances, prior = _clusters(glances, counts * odds, timeline, recording)
    evidence = np.log1p(gain * odds)
    free, dwells = np.ones(len(odds)), list[Dwell]()
    while len(dwells) < most:
        best = np.argmax(evidence @ (counts * free) + prior)
        members = free * gain[best] / (gain[best] + 1.5)
        if members @ glances.seconds < 0.08:
            break
        dwells.append(_dwell(glances, members, odds, variances[best], timeline, recording))
        free = free * (1 - np.minimum(gain[best], 1))
    return dwells


def _scatter_mm(view: View, recording: Recording) -> float:
    return POINTER_SCATTER_MM if is_pointer(recording.tracks[view.track]) else SCATTER_MM


def _clusters(
    glances: Glances, weights: Floats, timeline: Timeline, recording: Recording
) -> tuple[Floats, Floats, Floats]:
    """Mean shift from the weightiest glances at every size.

    For each cluster and glance: how much likelier the glance is than under a search of the whole image, and its
    variance about the cluster. For each cluster: its log prior.
    """
    scale, space = timeline.scale[glances.view], timeline.space[glances.view]
    ranked = np.argsort(-weights / np.sqrt(glances.share), kind="stable")
    cells = np.round(glances.position[ranked] / (2 * SCATTER_MM * scale[ranked, None])) @ [1, 1e4, 1e8]
    distinct = np.sort(np.unique(cells + space[ranked] / (space.max() + 1), return_index=True)[1])
    seeds = np.repeat(ranked[distinct[:MOST_SEEDS]], len(SIZES_MM))
    sizes = np.resize(SIZES_MM, len(seeds)) * scale[seeds]
    scatter = np.array([_scatter_mm(recording.views[view], recording) for view in glances.view.tolist()])
    variances = sizes[:, None] ** 2 + (scatter * scale) ** 2
    searched = timeline.visible_mm2[glances.view] / 2 * scale**2
    peak = (space[seeds, None] == space) * np.maximum(searched / (2 * np.pi * variances), 2)

    position, centres = glances.position, glances.position[seeds]
    lengths = np.sum(position**2, axis=1)
    for _ in range(4):
        squares = np.sum(centres**2, axis=1)[:, None] - 2 * centres @ position.T + lengths
        gain = peak * np.exp(-np.minimum(squares / (2 * variances), 50))
        pull = gain / (gain + 3) * weights / variances
        centres = pull @ position / pull.sum(axis=1, keepdims=True)
    return gain, variances, np.resize(SIZE_PRIOR, len(seeds))


def _dwell(
    glances: Glances, members: Floats, odds: Floats, variances: Floats, timeline: Timeline, recording: Recording
) -> Dwell:
    # Two fixations tell more of a place than one that lasts twice as long.
    weights = members * np.sqrt(glances.share * glances.seconds * np.minimum(odds, 0.3)) / variances
    weights /= weights.sum()
    position = weights @ glances.position

    index = _best_view(glances, members * glances.seconds * np.sqrt(odds), timeline)
    view, scale = recording.views[index], float(timeline.scale[index])
    geometry = recording.stacks[view.stack].geometry
    on_screen = image_to_screen(patient_to_image(PatientPoints(position[None]), geometry), view.placement, geometry)
    removed = weights @ glances.removed
    centre = on_screen[0] / recording.tracks[view.track].screen.pixels_per_mm + removed

    variance = (
        float(weights**2 @ (variances / glances.share)) / scale**2 + (LOCAL_SHARE * _scatter_mm(view, recording)) ** 2
    )
    held = np.flatnonzero(members >= members.max() / 2)[[0, -1]]
    start, end = (glances.time[held] + glances.seconds[held] * [-0.5, 0.5]).tolist()
    spread = float(np.sqrt(weights @ variances)) / scale
    return Dwell(members, view, scale, int(timeline.space[index]), centre, removed, variance, spread, (start, end))


def _best_view(glances: Glances, weights: Floats, timeline: Timeline) -> int:
    """In the stack that was looked at most, the longest view of the slice about which the reader scrolled."""
    stacks, slices = timeline.stack[glances.view], timeline.slice[glances.view]
    weights = weights * (stacks == _heaviest(stacks, weights))
    order = np.argsort(slices, kind="stable")
    median = slices[order[np.searchsorted(np.cumsum(weights[order]), weights.sum() / 2)]]
    return _heaviest(glances.view, weights * (slices == median))


def _heaviest(values: NDArray[np.intp], weights: Floats) -> int:
    return int(values.min() + np.argmax(np.bincount(values - values.min(), weights)))
