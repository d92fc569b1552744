"""What people do to annotations. Each change is a revision, made on the revision that the person saw."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.utils import timezone

from gazemark.annotations.models import NORMAL, Annotation, LabellingSettings
from gazemark.gaze.models import Reading
from gazemark.platform.errors import ConflictError, InputError
from gazemark.platform.models import User
from gazemark.studies.coordinates import Voxel

Status = Annotation.Status


def review(
    seen: Annotation,
    reviewer: User,
    revision: int,
    status: str | None = None,
    point: Voxel | None = None,
    finding: str | None = None,
) -> Annotation:
    with _changing(seen, reviewer, revision) as annotation:
        if annotation.finding == NORMAL and (point or finding):
            raise InputError("A study marked normal has no point or finding to change. Reject the mark instead.")
        if point:
            _check_inside(point, annotation.series.geometry.shape)
            annotation.place(point)
        if finding is not None and finding != annotation.finding:
            if finding.casefold() == NORMAL:
                raise InputError("Only a whole study can be normal. Reject this label instead.")
            annotation.finding, annotation.code = finding, ""
        _decide(annotation, status or annotation.status, reviewer)
    return annotation


def confirm(seen: Annotation, reader: User, revision: int, confirmed: bool) -> Annotation:
    """The reader's own yes. It decides nothing, unless the project says that it does."""
    with _changing(seen, reader, revision) as annotation:
        annotation.confirmed = confirmed
        if annotation.decided_by_id not in (None, reader.pk):
            pass
        elif annotation.finding == NORMAL and not confirmed:
            _decide(annotation, Status.REJECTED, reader)
        elif not _why_unacceptable(annotation) and LabellingSettings.of(annotation.project).confirmation_accepts:
            _decide(annotation, Status.ACCEPTED if confirmed else Status.PROPOSED, reader)
        elif annotation.finding == NORMAL:
            _decide(annotation, Status.PROPOSED, reader)
    return annotation


@transaction.atomic
def mark_normal(reading: Reading, reader: User) -> Annotation:
    shown = list(reading.series.order_by("number", "phase"))
    if not reading.has_ended or len({series.study_id for series in shown}) != 1:
        raise InputError("Only a finished reading of one study can mark that study normal.")
    annotation, _ = reading.annotations.get_or_create(
        finding=NORMAL,
        defaults={
            "project_id": reading.project_id,
            "series": shown[0],
            "slice": 0,
            "origin": Annotation.Origin.PERSON,
            "confidence": 1,
        },
    )
    return confirm(annotation, reader, annotation.revision, confirmed=True)


@contextmanager
def _changing(seen: Annotation, author: User, revision: int) -> Iterator[Annotation]:
    with transaction.atomic():
        annotation = Annotation.objects.select_for_update().filter(pk=seen.pk).first()
        if annotation is None:
            raise ConflictError("The reading was processed again, and no longer proposes this label.")
        if annotation.revision != revision:
            last = annotation.revisions.filter(number=annotation.revision).first()
            cause = f"{last.author} changed this label" if last else "Processing changed this label"
            raise ConflictError(f"{cause} after you opened it. Look again, then decide.")
        before = annotation.reviewable_state()
        yield annotation
        if (after := annotation.reviewable_state()) != before:
            annotation.touched = True
            annotation.revision += 1
            annotation.save()
            annotation.revisions.create(number=annotation.revision, author=author, before=before, after=after)


def _decide(annotation: Annotation, status: str, person: User) -> None:
    if status == Status.ACCEPTED and (why := _why_unacceptable(annotation)):
        raise InputError(why)
    annotation.status = status
    decided = status != Status.PROPOSED
    annotation.decided_by, annotation.decided_at = (person, timezone.now()) if decided else (None, None)


def _why_unacceptable(annotation: Annotation) -> str:
    if not annotation.finding:
        return "Name the finding before you accept this region."
    if annotation.point is None and annotation.finding != NORMAL:
        return "Place the point before you accept this label."
    return ""


def _check_inside(point: Voxel, shape: tuple[int, int, int]) -> None:
    slices, rows, columns = shape
    if not (-0.5 <= point.x <= columns - 0.5 and -0.5 <= point.y <= rows - 0.5 and 0 <= point.slice < slices):
        raise InputError(f"The point lies outside the image: {columns} columns, {rows} rows and {slices} slices.")
