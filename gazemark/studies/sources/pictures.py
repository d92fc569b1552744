"""PNG and JPEG. Only the pixels are read, as stored: EXIF, its orientation included, is left behind."""

import logging
from dataclasses import dataclass
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFile, JpegImagePlugin, PngImagePlugin

from gazemark.studies.coordinates import Geometry
from gazemark.studies.sources.files import SourceFile
from gazemark.studies.sources.filestack import FileStack, check_size
from gazemark.studies.sources.whole_file import WholeFile
from gazemark.studies.values import Rescale

DAMAGED = "the picture is damaged or cut short"
DEEP_COLOUR_MODES = ("LA;16B", "RGB;16B", "RGBA;16B")
"""PNGs of which Pillow keeps only the upper 8 bits."""
SOFT_EDGE_VALUES = 16
"""A mask with more grey levels than this has smoothed edges, not that many labels."""

# Its debug lines quote EXIF.
logging.getLogger("PIL").setLevel(logging.INFO)


@dataclass(frozen=True, eq=False)
class Picture(WholeFile):
    index = 0
    compressed = True
    rescale = Rescale()

    @property
    def instance(self) -> str:
        return self.digest

    identity = instance

    def read(self) -> NDArray[Any]:
        with self.source.reading(DAMAGED), self.source.open() as file:
            image = _open(file)
            deep = _deep_grey(file) if image.tile[0].args in DEEP_COLOUR_MODES else None
            return _pixels(image) if deep is None else deep

    def read_labels(self) -> NDArray[Any]:
        """As a mask: a palette's indices rather than its colours, and one number for each colour."""
        with self.source.reading(DAMAGED), self.source.open() as file:
            image = _open(file)
            if image.mode == "P":
                return np.asarray(image)
            values = _pixels(image)
        labels = values.astype(np.int32) @ np.array([2**16, 2**8, 1], np.int32) if values.ndim == 3 else values
        if image.format != "JPEG" and len(np.unique(labels)) <= SOFT_EDGE_VALUES:
            return labels
        grey = values.max(axis=2) if values.ndim == 3 else values
        return (grey > grey.max() / 2).astype(np.uint8)


def read_picture(source: SourceFile) -> list[FileStack]:
    with source.reading(DAMAGED), source.open() as file:
        columns, rows = _open(file).size
        check_size(1, rows, columns, 4, source.size)
    picture = Picture(source)
    geometry = Geometry((1, rows, columns), np.eye(4), in_patient=False)
    return [FileStack("picture", geometry, [picture], picture.key, picture.key, picture.key, calibrated=False)]


def _open(file: IO[bytes]) -> ImageFile.ImageFile:
    is_png = file.read(1) == b"\x89"
    file.seek(0)
    return PngImagePlugin.PngImageFile(file) if is_png else JpegImagePlugin.JpegImageFile(file)


def _deep_grey(file: IO[bytes]) -> NDArray[Any] | None:
    """All 16 bits of a grey image that was saved with colour or alpha channels."""
    from imagecodecs import png_decode

    file.seek(0)
    values = png_decode(file.read())
    if values.shape[2] in (2, 4):
        values = (values[..., :-1] * (values[..., -1:] / np.float32(65535))).round().astype(np.uint16)
    return values[..., 0].copy() if _is_grey(values) else None


def _is_grey(channels: NDArray[Any]) -> bool:
    return all(np.array_equal(channels[..., 0], channels[..., other]) for other in range(1, channels.shape[2]))


def _pixels(image: Image.Image) -> NDArray[Any]:
    if image.mode in ("L", "I", "I;16"):
        return np.asarray(image)
    if image.has_transparency_data:
        # What a transparent pixel hides must not come to light.
        image = Image.alpha_composite(Image.new("RGBA", image.size, "black"), image.convert("RGBA"))
    rgb = np.asarray(image.convert("RGB"))
    return rgb[..., 0].copy() if _is_grey(rgb) else rgb
