"""A small picture around a label, for judging many at a glance."""

import io

import numpy as np
from PIL import Image

from gazemark.annotations.models import Annotation
from gazemark.studies.display import grey_slice, upright

PIXELS = 256
LEAST_FIELD_MM = 110
LEAST_SHARE_OF_IMAGE = 0.3


def crop(annotation: Annotation) -> bytes:
    """A JPEG in true proportions with the point in its very middle; without a point, the whole slice."""
    series, point = annotation.series, annotation.point
    _, between_rows, between_columns = series.geometry.spacing
    whole = max(series.columns * between_columns, series.rows * between_rows)
    field = min(whole, max(LEAST_FIELD_MM, LEAST_SHARE_OF_IMAGE * whole)) if point else whole
    x, y = (point.x + 0.5, point.y + 0.5) if point else (series.columns / 2, series.rows / 2)
    across, down = field / between_columns / 2, field / between_rows / 2
    square = Image.fromarray(grey_slice(series, annotation.slice)).transform(
        (PIXELS, PIXELS), Image.Transform.EXTENT, (x - across, y - down, x + across, y + down), Image.Resampling.BICUBIC
    )
    buffer = io.BytesIO()
    Image.fromarray(upright(np.asarray(square), series.geometry)).save(buffer, "JPEG", quality=88)
    return buffer.getvalue()
