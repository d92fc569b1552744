from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple
from uuid import UUID

import numpy as np
from django.db import transaction
from django.utils import timezone

from gazemark.annotations.models import Annotation, LabellingSettings, Outline
from gazemark.annotations.sequence import next_numbers
from gazemark.exchange.importing.checking import Draft, check_batch
from gazemark.exchange.importing.inserting import insert_rows, listed, refresh_statistics
from gazemark.exchange.importing.rows import Batch
from gazemark.platform.access import ADMINS, Access
from gazemark.platform.errors import InputError
from gazemark.studies.coordinates import ImagePoints, image_to_patient

MANY_ROWS = 2000
COPIED = ("uncertain", "side", "location", "size_mm", "time", "confidence")
FIELDS = ("id", "sequence", "series_id", "outline_id", "slice", "x", "y", "lps", "finding", "code", *COPIED)


class Imported(NamedTuple):
    added: int
    already_present: int


def import_labels(batch: Batch, access: Access, *, accept: bool = False, finding: str = "") -> Imported:
    """`finding` is for rows that name none. A label that is present stays as it is, whatever was decided about it."""
    if accept and access.role not in ADMINS and LabellingSettings.of(access.project).double_review:
        raise InputError("This project has double review, so only an admin may import labels as accepted.")
    drafts = check_batch(batch, access, finding, accept)
    ids = [draft.content_id() for draft in drafts]
    with transaction.atomic():
        # Takes the feed's lock, so that of two equal imports the second finds the labels of the first.
        next_numbers(access.project.pk, 0)
        present = _present([*ids, *(draft.row.id for draft in drafts if draft.row.id)], access)
        new = {key: draft for key, draft in zip(ids, drafts, strict=True) if not {key, draft.row.id} & present}
        _store(new, access, accept)
    if len(new) >= MANY_ROWS:
        refresh_statistics(Annotation, ("project_id", "series_id", "status", "sequence", "original_id"))
    return Imported(len(new), len(drafts) - len(new))


def _present(ids: Sequence[UUID], access: Access) -> set[UUID]:
    # The project is compared here, so that the database looks only in its index of ids.
    found = Annotation.with_copies.filter(pk__in=listed(ids)).values_list("id", "project")
    return {label for label, project in found if project == access.project.pk}


def _store(drafts: dict[UUID, Draft], access: Access, accept: bool) -> None:
    now = timezone.now()
    shared = {"project_id": access.project.pk, "origin": Annotation.Origin.IMPORT, "created_at": now}
    if accept:
        decision = {"decided_by_id": access.user.pk, "decided_at": now, "touched": True}
        shared |= {"status": Annotation.Status.ACCEPTED, **decision}
    numbers = next_numbers(access.project.pk, len(drafts)) if accept else [None] * len(drafts)
    Outline.objects.bulk_create([draft.outline for draft in drafts.values() if draft.outline], batch_size=1000)
    millimetres = _patient_positions(drafts)
    rows = (
        (
            *(key, number, draft.series.id, draft.outline and draft.outline.id, draft.slice),
            *(draft.point[:2] if draft.point else (None, None)),
            *(millimetres.get(key), draft.finding, draft.code),
            *(getattr(draft.row, name) for name in COPIED),
        )
        for (key, draft), number in zip(drafts.items(), numbers, strict=True)
    )
    insert_rows(Annotation, shared, FIELDS, rows)


def _patient_positions(drafts: dict[UUID, Draft]) -> dict[UUID, list[float]]:
    placed = defaultdict(list)
    for key, draft in drafts.items():
        if draft.point and draft.series.in_patient:
            placed[draft.series].append(key)
    positions: dict[UUID, list[float]] = {}
    for series, keys in placed.items():
        points = ImagePoints(np.array([drafts[key].point for key in keys], float))
        positions.update(zip(keys, image_to_patient(points, series.geometry).round(3).tolist(), strict=True))
    return positions
