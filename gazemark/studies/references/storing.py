"""Masks and boxes as rows."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable
from uuid import UUID

from django.db import transaction

from gazemark.studies.coordinates import Geometry
from gazemark.studies.models import Reference, Series
from gazemark.studies.queries import where_in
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


@transaction.atomic
def save_references(rows: list[Reference]) -> None:
    Reference.objects.filter(id__in=_outdated_by(rows)).delete()
    Reference.objects.bulk_create(rows, batch_size=500, ignore_conflicts=True)


def _outdated_by(rows: list[Reference]) -> list[UUID]:
    """What a series inherited from its earlier part may lack slices, so it gives way when its file comes again."""
    by_key = defaultdict(list)
    for row in rows:
        by_key[row.series.key].append(row)
    references = Reference.objects.select_related("series").defer("packed_mask")
    earlier = where_in(references.filter(series__superseded=True), "series__key", by_key)
    inherited = {_outline(reference) for reference in earlier}
    current = where_in(references.filter(series__superseded=False), "series__key", (key for key, *_ in inherited))
    fingerprints = {row.fingerprint for row in rows}
    return [
        old.id
        for old in current
        if _outline(old) in inherited
        and old.fingerprint not in fingerprints
        and any(_covers(row, old) for row in by_key[old.series.key])
    ]


def _outline(reference: Reference) -> tuple[str, int | None, int, int, int, int]:
    """What a reference and its copy on a fuller series have in common."""
    return reference.series.key, reference.value, reference.x_min, reference.y_min, reference.x_max, reference.y_max


def _covers(new: Reference, old: Reference) -> bool:
    around = new.x_min <= old.x_min and new.y_min <= old.y_min and new.x_max >= old.x_max and new.y_max >= old.y_max
    overlaps = new.slice_min <= old.slice_max and new.slice_max >= old.slice_min
    return (new.series_id, new.value) == (old.series_id, old.value) and around and overlaps
