"""What a reader says of their own labels."""

from django.db import transaction

from gazemark.annotations.models import NORMAL, Annotation, LabellingSettings
from gazemark.annotations.review.readers import mark_disputes_of
from gazemark.annotations.review.revising import Status, check_seen, locked, revising, why_unacceptable
from gazemark.gaze.models import Reading
from gazemark.platform.errors import InputError
from gazemark.platform.models import User


@transaction.atomic
def confirm(seen: Annotation, reader: User, revision: int, confirmed: bool) -> Annotation:
    """The reader's own yes. It decides nothing, unless the project says that it does."""
    annotation = locked(seen.pk)
    check_seen(annotation, revision)
    with revising(annotation, reader):
        annotation.confirmed = confirmed
        if annotation.decided_by_id in (None, reader.pk):
            annotation.status = _status_once_confirmed(annotation)
    if annotation.finding == NORMAL and (reading := annotation.reading):
        transaction.on_commit(lambda: mark_disputes_of(reading))
    return annotation


def _status_once_confirmed(annotation: Annotation) -> str:
    is_mark = annotation.finding == NORMAL
    if is_mark and not annotation.confirmed:
        return Status.REJECTED
    if not why_unacceptable(annotation) and LabellingSettings.of(annotation.project).confirmation_accepts:
        return Status.ACCEPTED if annotation.confirmed else Status.PROPOSED
    return Status.PROPOSED if is_mark else annotation.status


@transaction.atomic
def mark_normal(reading: Reading, reader: User) -> Annotation:
    shown = list(reading.series.order_by("number", "phase"))
    if not reading.has_ended or len({series.study_id for series in shown}) != 1:
        raise InputError("Only a finished reading of one study can mark that study normal.")
    mark = {"series": shown[0], "slice": 0, "origin": Annotation.Origin.PERSON, "confidence": 1}
    annotation, _ = reading.annotations.get_or_create(project=reading.project, finding=NORMAL, defaults=mark)
    return annotation if annotation.confirmed else confirm(annotation, reader, annotation.revision, confirmed=True)
