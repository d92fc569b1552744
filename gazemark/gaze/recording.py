"""What a reading consists of, whether it came from a folder or from the database. Times are seconds on one clock."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gazemark.studies.coordinates import Floats, Placement, ScreenPoints
from gazemark.studies.stack import Stack


@dataclass(frozen=True)
class Screen:
    width_px: int
    height_px: int
    width_mm: float
    distance_mm: float

    @property
    def pixels_per_mm(self) -> float:
        return self.width_px / self.width_mm

    @property
    def pixels_per_degree(self) -> float:
        """At the centre of the screen."""
        return float(2 * self.distance_mm * np.tan(np.radians(0.5)) * self.pixels_per_mm)


@dataclass(frozen=True, eq=False)
class Samples:
    """Gaze on one screen, in order of time. A lost sample is NaN."""

    time: Floats
    points: ScreenPoints

    def __len__(self) -> int:
        return len(self.time)


@dataclass(frozen=True)
class Target:
    """A place on the screen that the reader was asked to look at, which shows the tracker's error."""

    start: float
    end: float
    x: float
    y: float


@dataclass(frozen=True)
class Track:
    """One screen with the gaze that its tracker measured."""

    screen: Screen
    samples: Samples
    targets: tuple[Target, ...] = ()
    source: str = "file"
    """What measured the gaze: `pointer`, or a reader's or a tracker driver's name."""


@dataclass(frozen=True)
class View:
    """A stretch in which one slice stood still in one viewport."""

    start: float
    end: float
    stack: int
    """Index into the recording's stacks."""
    slice: int
    placement: Placement
    track: int = 0
    """Index into the recording's tracks: the screen that showed it."""
    window: tuple[float, float] | None = None
    """Centre and width."""


@dataclass(frozen=True)
class Recording:
    tracks: Sequence[Track]
    views: Sequence[View]
    """In order of start."""
    stacks: Sequence[Stack]
