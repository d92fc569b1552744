"""A browser window's log of states becomes views, targets and gaze in the pixels of its monitor."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import Any, NamedTuple

import numpy as np

from gazemark.gaze.recording import Samples, Target
from gazemark.gaze.streams.codec import PIXEL_DECIMALS, TIME_DECIMALS
from gazemark.studies.coordinates import Floats, Placement, Rect, ScreenPoints

LONGEST_STATE = 10.0
"""A page repeats its state every second. One that was silent for longer than this was asleep."""
SETTLING = 0.5
"""The time that the eyes get to reach a target."""


class Page(NamedTuple):
    """Where a page's top-left corner is on its monitor, in device pixels, and its device pixel ratio."""

    left: float
    top: float
    ratio: float

    @property
    def to_screen(self) -> Floats:
        return np.array([[self.ratio, 0, self.left], [0, self.ratio, self.top]], float)

    def rect(self, css: Sequence[float]) -> Rect:
        left, top, width, height = (value * self.ratio for value in css)
        return Rect(*(round(value, 4) for value in (self.left + left, self.top + top, width, height)))


class Shown(NamedTuple):
    """A view that names its series, as it is stored."""

    start: float
    end: float
    series: str
    slice: int
    placement: Placement
    window: tuple[float, float] | None


@dataclass(frozen=True)
class Scene:
    """A stretch in which a window showed something and nothing changed."""

    start: float
    end: float
    page: Page
    viewports: list[dict[str, Any]]
    target: list[float] | None
    calibration: Floats | None
    """From the tracker to the monitor. None for the pointer, which moves with the page."""


def transformed(points: Floats, matrix: Floats) -> Floats:
    return points @ matrix[:, :2].T + matrix[:, 2]


def scenes_of(states: list[dict[str, Any]], origin: float, calibration: Floats | None) -> Iterator[Scene]:
    """One stream's scenes on the reading's clock, whose zero is `origin` on the states' clock."""
    for state, following in pairwise(sorted(states, key=lambda state: state["time"])):
        start, end = (round(item["time"] - origin, TIME_DECIMALS) for item in (state, following))
        if end > start and (state["viewports"] or state["target"]):
            end = min(end, round(start + LONGEST_STATE, TIME_DECIMALS))
            yield Scene(start, end, Page(**state["page"]), state["viewports"], state["target"], calibration)


def views_of(scenes: Sequence[Scene]) -> list[Shown]:
    """A view lasts until its own viewport changes, whatever the others do."""
    views: list[Shown] = []
    before: Scene | None = None
    indices: list[int] = []
    for scene in scenes:
        follows = before is not None and (before.end, before.page) == (scene.start, scene.page)
        lasting = before.viewports if before and follows else []
        earlier, indices = indices, []
        for viewport in scene.viewports:
            if viewport in lasting:
                index = earlier[lasting.index(viewport)]
                views[index] = views[index]._replace(end=scene.end)
            else:
                index = len(views)
                views.append(_shown(scene, viewport))
            indices.append(index)
        before = scene
    return views


def targets_of(scenes: Sequence[Scene]) -> Iterator[Target]:
    for (target, page), group in groupby(scenes, key=lambda scene: (scene.target, scene.page)):
        run = list(group)
        start = round(run[0].start + SETTLING, TIME_DECIMALS)
        if target and run[-1].end > start:
            x, y, _, _ = page.rect([*target, 0, 0])
            yield Target(start, run[-1].end, x, y)


def gaze_on_screen(raw: Samples, origin: float, scenes: Sequence[Scene]) -> Samples:
    """The samples taken while something was shown, each mapped as the window stood then."""
    if not scenes:
        return Samples(np.empty(0), ScreenPoints(np.empty((0, 2))))
    scenes = sorted(scenes, key=lambda scene: scene.start)
    time = np.round(raw.time - origin, TIME_DECIMALS)
    firsts = np.searchsorted(time, [scene.start for scene in scenes])
    lasts = np.searchsorted(time, [scene.end for scene in scenes])
    points, kept = np.empty_like(raw.points), np.zeros(len(raw), bool)
    for scene, first, last in zip(scenes, firsts.tolist(), lasts.tolist(), strict=True):
        matrix = scene.page.to_screen if scene.calibration is None else scene.calibration
        points[first:last], kept[first:last] = transformed(raw.points[first:last], matrix), True
    return Samples(time[kept], ScreenPoints(np.round(points[kept], PIXEL_DECIMALS)))


def _shown(scene: Scene, viewport: dict[str, Any]) -> Shown:
    rect, clip = scene.page.rect(viewport["rect"]), scene.page.rect(viewport["clip"])
    placement = Placement(rect, clip, viewport["flip_x"], viewport["flip_y"], viewport["quarter_turns"])
    window = tuple(viewport["window"]) if viewport["window"] else None
    return Shown(scene.start, scene.end, viewport["series"], viewport["slice"], placement, window)
