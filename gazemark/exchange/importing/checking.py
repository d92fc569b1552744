"""From rows to drafts that are known to fit their images."""

import hashlib
from dataclasses import dataclass
from functools import cache
from uuid import UUID

from gazemark.annotations import outlines
from gazemark.annotations.findings import named_finding
from gazemark.annotations.models import NORMAL, Outline
from gazemark.exchange.importing.images import Images
from gazemark.exchange.importing.rows import Batch, NewBox, NewLabel, refusal
from gazemark.platform.access import Access
from gazemark.platform.errors import InputError
from gazemark.studies.coordinates import Voxel
from gazemark.studies.models import Series
from gazemark.studies.references.packing import Box

MOST_FINDINGS = 1000
MOST_MASK_VOXELS = 2**31


@dataclass(slots=True)
class Draft:
    row: NewLabel
    series: Series
    slice: int
    point: Voxel | None
    outline: Outline | None
    finding: str
    code: str

    def content_id(self) -> UUID:
        """The same label always gets the same id, which is how a second import of it is known."""
        row, outline = self.row, self.outline
        shape = outline and (tuple(outline.box), bytes(outline.packed_mask))
        place = (self.series.id.int, self.slice, self.point and tuple(self.point), shape)
        content = (place, self.finding.casefold(), row.side, row.location, row.time)
        return UUID(bytes=hashlib.sha256(repr(content).encode()).digest()[:16], version=4)


def check_batch(batch: Batch, access: Access, default_finding: str, accept: bool) -> list[Draft]:
    if len({label.finding for label in batch.labels}) > MOST_FINDINGS:
        raise InputError(f"An import may name at most {MOST_FINDINGS:,} different findings.")
    images = Images(access, (label.image for label in batch.labels))
    named = cache(lambda text: named_finding(text, access.project))
    drafts, problems, mask_voxels = [], [], 0
    for index, label in enumerate(batch.labels):
        try:
            draft = _draft(label, *images.find(label), *named(label.finding or default_finding))
            if accept:
                _check_acceptable(draft)
        except InputError as error:
            problems.append((index, str(error)))
            continue
        drafts.append(draft)
        if draft.outline and draft.outline.has_mask:
            depth, rows, columns = draft.outline.box.shape
            if (mask_voxels := mask_voxels + depth * rows * columns) > MOST_MASK_VOXELS:
                raise InputError(f"The masks of one import may span {MOST_MASK_VOXELS:,} voxels in all. Split it.")
    if problems:
        raise refusal(problems, batch.where)
    return drafts


def _draft(label: NewLabel, series: Series, index: int | None, finding: str, code: str) -> Draft:
    if index is not None and index >= series.slices:
        raise InputError(f"The slice lies outside the image: {outlines.describe_grid(series)}. Slices count from 0.")
    point, outline = _point(label, series, index), _outline(label, series, index)
    if outline:
        inside = outlines.point_in(outline, point)
        if point and point != inside:
            raise InputError("The point lies outside the label's own box or mask.")
        point = inside
    if finding == NORMAL and point:
        raise InputError("A study marked normal has no place to mark. Leave x and y empty.")
    return Draft(label, series, point.slice if point else index or 0, point, outline, finding, label.code or code)


def _point(label: NewLabel, series: Series, index: int | None) -> Voxel | None:
    if label.x is None and label.y is None:
        return None
    if label.x is None or label.y is None:
        raise InputError("Give both x and y, or neither.")
    if not (-0.5 <= label.x <= series.columns - 0.5 and -0.5 <= label.y <= series.rows - 0.5):
        raise InputError(f"The point lies outside the image: {outlines.describe_grid(series)}.")
    return Voxel(round(label.x, 2), round(label.y, 2), _known(index))


def _outline(label: NewLabel, series: Series, index: int | None) -> Outline | None:
    if label.box and label.runs:
        raise InputError("Give a box or a mask, not both. A mask brings its own box.")
    if label.box:
        return outlines.from_box(series, _box(label.box, index))
    return outlines.from_runs(series, label.runs) if label.runs else None


def _box(box: NewBox, index: int | None) -> Box:
    first, last = (_known(index) if end is None else end for end in (box.slice_min, box.slice_max))
    return Box(box.x_min, box.y_min, first, box.x_max, box.y_max, last)


def _known(index: int | None) -> int:
    if index is None:
        raise InputError("The image has several slices. Say which in `slice`.")
    return index


def _check_acceptable(draft: Draft) -> None:
    if not draft.finding:
        raise InputError("A label without a finding cannot be accepted. Name one, or import it as proposed.")
    if draft.point is None and draft.finding != NORMAL:
        raise InputError("A label without a place cannot be accepted. Import it as proposed, and place it in review.")
