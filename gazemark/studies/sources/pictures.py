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

# Its debug lines quote EXIF.
logging.getLogger("PIL").setLevel(logging.INFO)


@dataclass(frozen=True, eq=False)
class Picture(WholeFile):
    index = 0
    rescale = Rescale()

    @property
    def identity(self) -> str:
        return self.digest

    def read(self) -> NDArray[Any]:
        with self.source.reading(DAMAGED), self.source.open() as file:
            return _pixels(_open(file))

    def read_labels(self) -> NDArray[Any]:
        """As a mask: a palette's indices rather than its colours, and one number for each colour."""
        with self.source.reading(DAMAGED), self.source.open() as file:
            image = _open(file)
            values = np.asarray(image) if image.mode == "P" else _pixels(image)
            if image.format == "JPEG":
                grey = values.max(axis=2) if values.ndim == 3 else values
                return (grey > grey.max() / 2).astype(np.uint8)
        return values.astype(np.int32) @ np.array([2**16, 2**8, 1], np.int32) if values.ndim == 3 else values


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


def _pixels(image: Image.Image) -> NDArray[Any]:
    if image.mode in ("L", "I", "I;16"):
        return np.asarray(image)
    if image.has_transparency_data:
        # What a transparent pixel hides must not come to light.
        image = Image.alpha_composite(Image.new("RGBA", image.size, "black"), image.convert("RGBA"))
    rgb = np.asarray(image.convert("RGB"))
    is_grey = (rgb[..., 0] == rgb[..., 1]).all() and (rgb[..., 0] == rgb[..., 2]).all()
    return rgb[..., 0].copy() if is_grey else rgb
