"""A stack whose pixels are still in the files that they came in."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, Literal, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from gazemark.studies import limits
from gazemark.studies.coordinates import Geometry
from gazemark.studies.sources.files import SourceFile, UnreadableError
from gazemark.studies.values import Rescale, rescaled

Result = TypeVar("Result")


class Slice(Protocol):
    @property
    def source(self) -> SourceFile: ...

    @property
    def index(self) -> int:
        """Within its file."""

    @property
    def instance(self) -> str:
        """Its file's UID, or else the digest of its file."""

    @property
    def identity(self) -> str:
        """Equal for the same image, whatever its file is called."""

    @property
    def compressed(self) -> bool: ...

    @property
    def rescale(self) -> Rescale: ...

    def read(self) -> NDArray[Any]:
        """The values before rescaling. Raises FileError."""


@dataclass(frozen=True, eq=False)
class FileStack:
    """One phase of one series. Its text is as the files have it, and may identify the patient."""

    format: Literal["dicom", "nifti", "picture"]
    geometry: Geometry
    slices: Sequence[Slice]
    study_key: str
    series_key: str
    """Equal for the phases of one series."""
    frame_of_reference: str
    number: int | None = None
    phase: int = 0
    modality: str = "OT"
    patient: str = ""
    """The patient's id, or empty where the files name none."""
    description: str = ""
    calibrated: bool = True
    """Whether the geometry's unit is known to be the millimetre."""
    inverted: bool = False
    """MONOCHROME1: the lowest value is shown white."""
    window: tuple[float, float] | None = None
    """Centre and width."""
    b_value: float | None = None
    echo_time: float | None = None
    seconds: float | None = None
    """From the start of the study to the start of this stack's acquisition."""
    hold_reason: str = ""
    """Why the pixels may show text."""

    def frame(self, index: int) -> NDArray[Any]:
        image = self.slices[index]
        return rescaled(image.read(), image.rescale)

    def volume(self) -> NDArray[Any]:
        """All slices after rescaling."""
        first = self.slices[0].read()
        kinds = (rescaled(first[:0], rescale).dtype for rescale in {image.rescale for image in self.slices})
        volume = np.empty((len(self.slices), *first.shape), np.result_type(*kinds))

        def fill(index: int) -> bool:
            stored = self.slices[index].read() if index else first
            if fits := stored.dtype == first.dtype:
                rescaled(stored, self.slices[index].rescale, out=volume[index])
            return fits

        indices = range(len(self.slices))
        # Some scanners mix signed and unsigned slices in one series.
        return volume if all(in_threads(fill, indices)) else np.stack(in_threads(self.frame, indices))

    @property
    def sources(self) -> list[SourceFile]:
        return list(dict.fromkeys(image.source for image in self.slices))


def in_threads(work: Callable[[int], Result], indices: range) -> list[Result]:
    """Reading, unpacking and copying pixels all let other threads run."""
    if len(indices) == 1:
        return [work(indices[0])]
    with ThreadPoolExecutor(min(4, os.cpu_count() or 1)) as pool:
        return list(pool.map(work, indices))


def check_size(frames: int, rows: int, columns: int, bytes_per_pixel: int, file_size: int) -> None:
    """Refuses a pixel bomb from its header alone."""
    if min(frames, rows, columns) < 1:
        raise UnreadableError("its header gives the image no size")
    if rows * columns > limits.FRAME_PIXELS:
        raise UnreadableError(f"an image of {columns} x {rows} is over the limit of {limits.FRAME_PIXELS:,} pixels")
    if frames > limits.FRAMES_PER_FILE:
        raise UnreadableError(f"{frames:,} frames are over the limit of {limits.FRAMES_PER_FILE:,} in one file")
    if (decoded := frames * rows * columns * bytes_per_pixel) > limits.FILE_PIXEL_BYTES:
        raise UnreadableError(f"its pixels are over the limit of {limits.FILE_PIXEL_BYTES // limits.GIB} GiB")
    if decoded > max(limits.PIXEL_RATIO_FREE_BYTES, limits.ZIP_RATIO * file_size):
        raise UnreadableError(f"its pixels are over the limit of {limits.ZIP_RATIO} times the file's size")
