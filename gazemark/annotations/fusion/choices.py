"""The places where a mention's finding may be, in the patient."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from gazemark.annotations.label import Label
from gazemark.speech.words import Mention

Position = tuple[float, float, float]


@dataclass(frozen=True)
class Plane:
    """Of a slice."""

    point: Position
    normal: Position

    def depth(self, position: Position) -> float:
        return abs(sum((far - near) * n for far, near, n in zip(position, self.point, self.normal, strict=True)))

    def cuts(self, centre: Position, radius: float) -> bool:
        return self.depth(centre) < radius


@dataclass(frozen=True)
class Outline:
    """A plain blob in the image."""

    centre: Position
    radius: float


@dataclass(frozen=True, eq=False)
class Option:
    label: Label
    """Its confidence is that of the point, should this be the right place."""
    chance: float
    space: int
    plane: Plane
    """Through the point."""
    reach: float
    """How far off another option may be and still mean the same thing."""
    outline: Outline | None = None
    """The blob in which the point lies."""
    is_reviewed: bool = False

    @property
    def position(self) -> Position:
        return self.plane.point

    def meets(self, other: "Option", closeness: float = 1.0) -> bool:
        reach = closeness * max(self.reach, other.reach)
        return self.space == other.space and math.dist(self.position, other.position) < reach

    def spans(self, other: "Option") -> bool:
        """Whether one lesion could hold both. This slice may cut its very end, so depth counts half."""
        depth = self.plane.depth(other.position)
        discs = filter(None, [Outline(self.position, self.reach), self.outline])
        return any(math.dist(disc.centre, other.position) ** 2 - 0.75 * depth**2 < disc.radius**2 for disc in discs)


@dataclass(frozen=True, eq=False)
class Choice:
    """The options' chances leave some over for a place that the tracker did not see."""

    mention: Mention
    options: Sequence[Option]
    unplaced: Label
    space: int
    """Of the image that was shown."""
    shown: Plane
    reviewed: Sequence[Option] = ()
