"""A series' pixels as the viewer and the study list take them."""

import io
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from gazemark.studies import limits
from gazemark.studies.coordinates import Geometry
from gazemark.studies.models import Series
from gazemark.studies.values import grey_levels, rescaled

THUMBNAIL_PIXELS = 192
RESPONSE_BYTES = 64 * limits.MIB


def slice_range(series: Series, start: int, count: int) -> range:
    """As many of the slices asked for as there are and as one response holds; at least one."""
    slice_bytes = series.rows * series.columns * series.channels * np.dtype(series.dtype).itemsize
    return range(start, min(start + count, series.slices, start + max(1, RESPONSE_BYTES // slice_bytes)))


def raw_frames(series: Series, indices: range) -> bytes:
    """Real values in the series' `dtype`, little-endian, row by row."""
    stored = series.stored(indices.start, indices.stop)
    return b"".join(_shown(series, index, values).data for index, values in zip(indices, stored, strict=True))


def grey_slice(series: Series, index: int, thinning: int = 1) -> NDArray[np.uint8]:
    """One slice in the default window, or in RGB if it has colour, with every `thinning`th row and column."""
    values = _shown(series, index, series.stored(index, index + 1)[0][::thinning, ::thinning])
    if series.channels == 3:
        return values
    return grey_levels(values, series.window_center, series.window_width, series.inverted)


def thumbnail(series: Series) -> bytes:
    """The middle slice as a JPEG, in its true proportions and the way round that radiologists expect."""
    values = grey_slice(series, series.slices // 2, max(1, max(series.rows, series.columns) // (2 * THUMBNAIL_PIXELS)))
    _, between_rows, between_columns = series.geometry.spacing
    extent = np.array([series.columns * between_columns, series.rows * between_rows])
    width, height = np.maximum(1, np.rint(extent * THUMBNAIL_PIXELS / extent.max())).astype(int).tolist()
    resized = np.asarray(Image.fromarray(values).resize((width, height), Image.Resampling.BILINEAR))
    buffer = io.BytesIO()
    Image.fromarray(upright(resized, series.geometry)).save(buffer, "JPEG", quality=85)
    return buffer.getvalue()


def _shown(series: Series, index: int, stored: NDArray[Any]) -> NDArray[Any]:
    values = rescaled(stored, series.rescale(index))
    if series.channels == 3 and series.maximum > 255:
        values = values >> (int(series.maximum).bit_length() - 8)
    elif values.dtype.kind == "f":
        values = np.nan_to_num(values, nan=series.minimum, neginf=series.minimum, posinf=series.maximum)
    return np.ascontiguousarray(values, np.dtype(series.dtype).newbyteorder("<"))


def upright(image: NDArray[Any], geometry: Geometry) -> NDArray[Any]:
    """Left or back to the right; back or feet downwards. NIfTI is often stored otherwise."""
    if not geometry.in_patient:
        return image
    across, down = geometry.affine[:3, 0] * (1, 1, -1), geometry.affine[:3, 1] * (1, 1, -1)
    if np.abs(across).argmax() > np.abs(down).argmax():
        image, across, down = image.swapaxes(0, 1), down, across
    return image[:: int(np.sign(max(down, key=abs))), :: int(np.sign(max(across, key=abs)))]
