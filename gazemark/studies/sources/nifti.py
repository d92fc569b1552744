"""NIfTI-1 and -2. Column, row and slice are i, j and k as stored. No text field or extension is read."""

import gzip
import logging
import math
from dataclasses import dataclass
from typing import IO, Any

import nibabel
import numpy as np
from numpy.typing import NDArray

from gazemark.studies import limits
from gazemark.studies.coordinates import Floats, Geometry
from gazemark.studies.sources.files import SourceFile, UnreadableError
from gazemark.studies.sources.filestack import FileStack, check_size
from gazemark.studies.sources.whole_file import WholeFile
from gazemark.studies.values import Rescale

DAMAGED = "the NIfTI file is damaged or cut short"
RAS_TO_LPS = np.diag([-1.0, -1.0, 1.0, 1.0])
CIFTI_INTENTS = range(3000, 3100)
MILLIMETRES = {1: 1000.0, 3: 0.001}
SECONDS = {8: 1.0, 16: 1e-3, 24: 1e-6}
"""By NIfTI's unit codes."""

logging.getLogger("nibabel.global").setLevel(logging.CRITICAL)


@dataclass(frozen=True, eq=False)
class Volume(WholeFile):
    compressed: bool
    offset: int
    dtype: np.dtype[Any]
    shape: tuple[int, int, int]
    """Frames of all phases together, rows, columns."""
    rescale: Rescale

    def read(self, index: int) -> NDArray[Any]:
        frames, rows, columns = self.shape
        length = rows * columns * self.dtype.itemsize
        unpack = _gunzip if self.compressed else None
        # gzip tests its checksum only when asked for more than there is.
        with self.source.reading(DAMAGED), self.source.seekable(unpack, self.offset + frames * length + 1) as file:
            file.seek(self.offset + index * length)
            values = np.frombuffer(file.read(length), self.dtype).reshape(rows, columns)
        if self.dtype.names:
            return np.stack([values[channel] for channel in "RGB"], axis=-1)
        return values.astype(self.dtype.newbyteorder("="))


@dataclass(frozen=True, eq=False, slots=True)
class VolumeSlice:
    volume: Volume
    index: int

    @property
    def source(self) -> SourceFile:
        return self.volume.source

    @property
    def instance(self) -> str:
        return self.volume.digest

    @property
    def identity(self) -> str:
        return f"{self.instance}/{self.index}"

    @property
    def compressed(self) -> bool:
        return self.volume.compressed

    @property
    def rescale(self) -> Rescale:
        return self.volume.rescale

    def read(self) -> NDArray[Any]:
        return self.volume.read(self.index)


def read_nifti(source: SourceFile) -> list[FileStack]:
    """A stack for each volume along the fourth and later dimensions."""
    with source.reading(DAMAGED):
        header, compressed = _read_header(source)
        columns, rows, slices, *others = (*map(int, header.get_data_shape()), 1, 1)
        phases, dtype = math.prod(others), header.get_data_dtype()
        check_size(slices * phases if slices > 0 else 0, rows, columns, dtype.itemsize, source.size)
        offset = max(header.get_data_offset(), header.single_vox_offset)
        if offset > limits.HEADER_BYTES:
            raise UnreadableError(DAMAGED)
        if int(header["intent_code"]) in CIFTI_INTENTS:
            raise UnreadableError("it is CIFTI, which holds a matrix and no image")
        if dtype.kind == "c":
            raise UnreadableError("it holds complex numbers; save the magnitude instead")
        if not compressed and source.size < offset + phases * slices * rows * columns * dtype.itemsize:
            raise UnreadableError("the NIfTI file is cut short")
        slope, intercept = header.get_slope_inter()
        rescale = Rescale() if slope is None or dtype.names else Rescale(slope, intercept)
        placed = bool(header["sform_code"] or header["qform_code"])
        geometry = Geometry((slices, rows, columns), _affine(header, slices), in_patient=placed)
    volume = Volume(source, compressed, offset, dtype, (phases * slices, rows, columns), rescale)
    step = float(header["pixdim"][4]) * SECONDS.get(int(header["xyzt_units"]) & 0x38, 0)
    return [
        FileStack(
            "nifti",
            geometry,
            [VolumeSlice(volume, phase * slices + index) for index in range(slices)],
            study_key=volume.key,
            series_key=volume.key,
            frame_of_reference=volume.key,
            phase=phase,
            seconds=phase * step if phases > 1 and 0 < step < math.inf else None,
        )
        for phase in range(phases)
    ]


def _gunzip(file: IO[bytes]) -> IO[bytes]:
    return gzip.GzipFile(fileobj=file)  # type: ignore[return-value]


def _read_header(source: SourceFile) -> tuple[Any, bool]:
    with source.open() as file:
        compressed = file.read(2) == b"\x1f\x8b"
        file.seek(0)
        block = (_gunzip(file) if compressed else file).read(nibabel.Nifti2Header.sizeof_hdr)
    kind = nibabel.Nifti2Header if block[4:7] == b"n+2" else nibabel.Nifti1Header
    return kind(block[: kind.sizeof_hdr]), compressed


def _affine(header: Any, slices: int) -> Floats:
    affine = RAS_TO_LPS @ header.get_best_affine()
    affine[:3] *= MILLIMETRES.get(int(header["xyzt_units"]) & 0x07, 1.0)
    if slices == 1 and not affine[:3, 2].any():
        affine[:3, 2] = Geometry((1, 1, 1), affine).normal
    if not np.isfinite(affine).all() or np.linalg.matrix_rank(affine[:3, :3]) < 3:
        raise UnreadableError("its affine does not span three dimensions")
    return affine
