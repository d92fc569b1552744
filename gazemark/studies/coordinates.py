"""Screen, image and patient coordinates, and every conversion between them."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, NewType

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

ScreenPoints = NewType("ScreenPoints", Floats)
"""(N, 2): x and y in pixels from the screen's top-left corner; y grows downwards."""

ImagePoints = NewType("ImagePoints", Floats)
"""(N, 3): column, row and slice of the stored pixels; (0, 0) is the centre of the first pixel."""

PatientPoints = NewType("PatientPoints", Floats)
"""(N, 3): LPS millimetres."""


class Voxel(NamedTuple):
    """One position in image coordinates."""

    x: float
    y: float
    slice: int


class Rect(NamedTuple):
    """A rectangle in screen pixels."""

    left: float
    top: float
    width: float
    height: float

    def contains(self, points: ScreenPoints) -> NDArray[np.bool_]:
        x, y = points[:, 0] - self.left, points[:, 1] - self.top
        return (x >= 0) & (x < self.width) & (y >= 0) & (y < self.height)


@dataclass(frozen=True)
class Placement:
    """How an image lies on a screen: flipped, then turned clockwise, then stretched over `rect`."""

    rect: Rect
    clip: Rect | None = None
    flip_x: bool = False
    flip_y: bool = False
    quarter_turns: int = 0

    def shows(self, points: ScreenPoints) -> NDArray[np.bool_]:
        """Which points fall on a visible part of the image. Lost (NaN) points do not."""
        inside = self.rect.contains(points)
        return inside if self.clip is None else inside & self.clip.contains(points)


@dataclass(frozen=True, eq=False)
class Geometry:
    """Where the pixels of a stack of parallel slices lie."""

    shape: tuple[int, int, int]
    """Slices, rows, columns."""
    affine: Floats
    """4x4, from column, row and slice to LPS mm. Its slice step is the mean one."""
    origins: Floats | None = None
    """(slices, 3): the true position of each slice's first pixel, where the steps are uneven."""
    in_patient: bool = True
    """False for pictures and the like, whose affine gives a scale at most."""

    @cached_property
    def normal(self) -> Floats:
        normal = np.cross(self.affine[:3, 0], self.affine[:3, 1])
        return normal / np.linalg.norm(normal)

    @cached_property
    def to_plane(self) -> Floats:
        """(2, 3): from millimetres within a slice to columns and rows."""
        return np.asarray(np.linalg.pinv(self.affine[:3, :2]), np.float64)

    @property
    def spacing(self) -> tuple[float, float, float]:
        """Millimetres between slices (along the normal), rows and columns."""
        column, row, step = self.affine[:3, :3].T
        return abs(float(step @ self.normal)), float(np.linalg.norm(row)), float(np.linalg.norm(column))

    @property
    def slice_origins(self) -> Floats:
        if self.origins is not None:
            return self.origins
        return self.affine[:3, 3] + np.arange(self.shape[0])[:, None] * self.affine[:3, 2]


def screen_to_image(points: ScreenPoints, placement: Placement, geometry: Geometry, slice_index: int) -> ImagePoints:
    """The pixels under screen points. A point beside the image lands outside it; nothing is clamped."""
    left, top, width, height = placement.rect
    across, down = (points[:, 0] - left) / width, (points[:, 1] - top) / height
    for _ in range(placement.quarter_turns % 4):
        across, down = down, 1 - across
    across, down = _flipped(across, down, placement)
    _, rows, columns = geometry.shape
    return ImagePoints(np.column_stack([across * columns - 0.5, down * rows - 0.5, np.full(len(points), slice_index)]))


def image_to_screen(points: ImagePoints, placement: Placement, geometry: Geometry) -> ScreenPoints:
    _, rows, columns = geometry.shape
    across, down = _flipped((points[:, 0] + 0.5) / columns, (points[:, 1] + 0.5) / rows, placement)
    for _ in range(placement.quarter_turns % 4):
        across, down = 1 - down, across
    left, top, width, height = placement.rect
    return ScreenPoints(np.column_stack([left + across * width, top + down * height]))


def image_to_patient(points: ImagePoints, geometry: Geometry) -> PatientPoints:
    """LPS millimetres, from each slice's true position. Slices may be fractional."""
    origins = _padded_origins(geometry)
    below = np.clip(np.floor(np.nan_to_num(points[:, 2])).astype(int) + 1, 0, len(origins) - 2)
    origin = origins[below] + (points[:, 2] + 1 - below)[:, None] * (origins[below + 1] - origins[below])
    return PatientPoints(origin + points[:, :2] @ geometry.affine[:3, :2].T)


def patient_to_image(points: PatientPoints, geometry: Geometry) -> ImagePoints:
    """Column, row and fractional slice. A point beyond the stack lands outside it."""
    normal = geometry.normal * np.sign(geometry.affine[:3, 2] @ geometry.normal)
    levels, heights = _padded_origins(geometry) @ normal, points @ normal
    below = np.clip(np.searchsorted(levels, heights) - 1, 0, len(levels) - 2)
    slices = below - 1 + (heights - levels[below]) / (levels[below + 1] - levels[below])
    origin = image_to_patient(ImagePoints(np.column_stack([np.zeros((len(points), 2)), slices])), geometry)
    return ImagePoints(np.column_stack([(points - origin) @ geometry.to_plane.T, slices]))


def voxel_to_patient(voxel: Voxel, geometry: Geometry) -> tuple[float, float, float] | None:
    """The LPS position of one voxel, or None where the image is not placed in a patient."""
    if not geometry.in_patient:
        return None
    left, posterior, superior = image_to_patient(ImagePoints(np.array([voxel], float)), geometry)[0].tolist()
    return left, posterior, superior


def _flipped(across: Floats, down: Floats, placement: Placement) -> tuple[Floats, Floats]:
    return 1 - across if placement.flip_x else across, 1 - down if placement.flip_y else down


def _padded_origins(geometry: Geometry) -> Floats:
    """Slice origins with one more at each end, so that a single slice has a direction too."""
    origins, step = geometry.slice_origins, geometry.affine[:3, 2]
    return np.vstack([origins[0] - step, origins, origins[-1] + step])
