"""A reviewer's edits: decide, move, outline, rename, comment, undo and add."""

from dataclasses import dataclass, field
from uuid import UUID, uuid4

from django.db import transaction

from gazemark.annotations import outlines
from gazemark.annotations.findings import named_finding
from gazemark.annotations.models import NORMAL, Annotation, LabellingSettings, Revision
from gazemark.annotations.review import double, queue
from gazemark.annotations.review.revising import Status, check_seen, locked, restore, revising
from gazemark.platform.access import ADMINS, Access
from gazemark.platform.errors import InputError
from gazemark.studies.coordinates import Voxel
from gazemark.studies.models import Series
from gazemark.studies.references.packing import Box


@dataclass(frozen=True)
class Edit:
    """What is None stays as it is."""

    revision: int = 0
    id: UUID = field(default_factory=uuid4)
    status: str | None = None
    finding: str | None = None
    point: Voxel | None = None
    box: Box | None = None
    runs: list[list[int]] | None = None
    """A mask. An empty list removes the mask or box."""
    undo: UUID | None = None
    """The id of an earlier edit: go back to how things stood before it."""
    comment: str = ""
    seconds: float | None = None


def review(seen: Annotation, access: Access, edit: Edit) -> Annotation:
    annotation = _edited(seen, access, edit)
    # Only now that the label is unlocked: the queue locks claims first and labels after, and the two would deadlock.
    if annotation.status != Status.PROPOSED:
        queue.release(annotation, access.user)
    elif edit.undo:
        queue.claim_again(annotation, access.user)
    return annotation


@transaction.atomic
def _edited(seen: Annotation, access: Access, edit: Edit) -> Annotation:
    original = locked(seen.original_id) if seen.original_id else None
    annotation = locked(seen.pk)
    if _is_resent(edit, annotation.pk, access):
        return annotation
    check_seen(annotation, edit.revision)
    if original is None:
        _check_may_decide_alone(annotation, access)
    with revising(annotation, access.user, id=edit.id, comment=edit.comment, seconds=edit.seconds):
        before = annotation.state()
        _apply(edit, annotation)
        annotation.by_consensus &= annotation.state() == before
    if original:
        double.follow_author(original, annotation)
        double.settle(original, access.user)
    elif annotation.status == Status.PROPOSED and annotation.state() != before:
        double.update_copies(annotation, annotation.state())
    return annotation


@transaction.atomic
def add(series: Series, access: Access, annotation_id: UUID, edit: Edit) -> Annotation:
    """A label of the reviewer's own, which counts as their acceptance. Undoing it rejects it."""
    if _is_resent(edit, annotation_id, access):
        return locked(annotation_id)
    if Annotation.with_copies.filter(pk=annotation_id).exists():
        raise InputError("That id is taken. Choose a new random one.")
    finding, code = named_finding(edit.finding or "", access.project)
    annotation = Annotation(
        id=annotation_id,
        project=access.project,
        series=series,
        slice=0,
        origin=Annotation.Origin.PERSON,
        status=Status.REJECTED,
        finding=finding,
        code=code,
        confidence=1,
        revision=0,
    )
    with revising(annotation, access.user, id=edit.id, comment=edit.comment, seconds=edit.seconds):
        _apply(edit, annotation)
        annotation.status = Status.ACCEPTED
        if LabellingSettings.of(access.project).double_review:
            annotation.original, annotation.reviewer = _original_of(annotation), access.user
    return annotation


def _is_resent(edit: Edit, annotation_id: UUID, access: Access) -> bool:
    known = Revision.objects.filter(pk=edit.id).first()
    if known and (known.annotation_id, known.author_id) != (annotation_id, access.user.pk):
        raise InputError("That edit's id is taken. Choose a new random one.")
    return known is not None


def _original_of(added: Annotation) -> Annotation:
    """In double review an added label is its author's verdict on a new proposal."""
    fields = {name: getattr(added, name) for name in ("project", "series", "origin", "confidence")}
    return Annotation.objects.create(**fields, **added.state() | {"status": Status.PROPOSED}, touched=True)


def _check_may_decide_alone(annotation: Annotation, access: Access) -> None:
    if access.role in ADMINS or not LabellingSettings.of(access.project).double_review:
        return
    if annotation.dispute != Annotation.Dispute.REVIEWERS:
        raise InputError("This project has double review. Take the label from the queue, or ask an admin.")
    if annotation.copies.filter(reviewer=access.user, touched=True).exists():
        raise InputError("You are one of the two who disagreed. A third reviewer or an admin decides.")


def _apply(edit: Edit, annotation: Annotation) -> None:
    if edit.undo:
        if (undone := annotation.revisions.filter(pk=edit.undo).first()) is None:
            raise InputError("That edit is not one of this label's.")
        restore(annotation, undone.before)
    if edit.finding is not None:
        finding, code = named_finding(edit.finding, annotation.project)
        if (finding == NORMAL) != (annotation.finding == NORMAL):
            raise InputError("Only a whole study can be normal. Reject this label and add another instead.")
        if finding != annotation.finding:
            annotation.finding, annotation.code = finding, code
    if annotation.finding == NORMAL and (edit.point or edit.box or edit.runs):
        raise InputError("A study marked normal has no place to mark. Reject the mark instead.")
    _apply_shape(edit, annotation)
    annotation.status = edit.status or annotation.status


def _apply_shape(edit: Edit, annotation: Annotation) -> None:
    series = annotation.series
    if point := edit.point:
        in_plane = -0.5 <= point.x <= series.columns - 0.5 and -0.5 <= point.y <= series.rows - 0.5
        if not in_plane or not 0 <= point.slice < series.slices:
            raise InputError(f"The point lies outside the image: {outlines.describe_grid(series)}.")
        annotation.place(point)
    if edit.runs == []:
        annotation.outline = None
    if edit.runs or edit.box:
        outline = outlines.from_box(series, edit.box) if edit.box else outlines.from_runs(series, edit.runs or [])
        outline.save()
        annotation.outline = outline
        annotation.place(outlines.point_in(outline, annotation.point))
    elif point and annotation.outline and not outlines.holds(annotation.outline, point):
        raise InputError("The point must stay inside the label's outline. Change or remove the outline first.")
