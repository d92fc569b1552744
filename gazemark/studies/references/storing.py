"""Attaches masks and boxes to series."""

import hashlib
from collections.abc import Iterable

from gazemark.studies.coordinates import Geometry
from gazemark.studies.models import Reference, Series
from gazemark.studies.references.masks import Part
from gazemark.studies.references.packing import Box
from gazemark.studies.sources.files import UnreadableError


def box_part(corners: tuple[float, ...], slices: tuple[int | None, int | None], geometry: Geometry) -> Part:
    """A box that overhangs the image is cut to it."""
    depth, rows, columns = geometry.shape
    first, last = (0, 0) if depth == 1 and slices == (None, None) else slices
    if first is None or last is None:
        raise UnreadableError("a box in a volume needs `slice`, or `slice_min` and `slice_max`")
    left, top, right, bottom = map(round, corners)
    if left > right or top > bottom or first > last:
        raise UnreadableError("the box's minimum is above its maximum")
    if max(corners) <= 1 and any(corner % 1 for corner in corners):
        raise UnreadableError("the box is in fractions of the image; give it in pixels")
    box = Box(
        max(left, 0), max(top, 0), max(first, 0), min(right, columns - 1), min(bottom, rows - 1), min(last, depth - 1)
    )
    if min(box.shape) < 1:
        raise UnreadableError("the box lies outside its image")
    return Part(None, box)


def reference_rows(series: Series, parts: Iterable[Part], label: str = "") -> list[Reference]:
    """Unsaved. The same part gets the same fingerprint, so that importing it twice adds nothing."""
    rows = []
    for part in parts:
        text = (label or part.label)[:100]
        # A mask imported with and without a manifest's label is still one mask.
        about = repr((part.box, part.value, "" if part.packed else text)).encode()
        rows.append(
            Reference(
                project_id=series.project_id,
                series=series,
                label=text,
                value=part.value,
                has_mask=bool(part.packed),
                packed_mask=part.packed,
                fingerprint=hashlib.sha256(about + part.packed).hexdigest()[:32],
                **part.box._asdict(),
            )
        )
    return rows


def save_references(rows: list[Reference]) -> None:
    Reference.objects.bulk_create(rows, batch_size=500, ignore_conflicts=True)
