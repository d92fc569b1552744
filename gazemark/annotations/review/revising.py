"""Every change by a person becomes a revision, made on the revision that the person saw."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.utils import timezone

from gazemark.annotations.models import NORMAL, Annotation
from gazemark.annotations.sequence import next_numbers
from gazemark.platform.errors import ConflictError, InputError
from gazemark.platform.models import User

Status = Annotation.Status


def locked(annotation_id: Any) -> Annotation:
    annotation = Annotation.with_copies.select_for_update().filter(pk=annotation_id).first()
    if annotation is None:
        raise ConflictError("The reading was processed again, and no longer proposes this label.")
    return annotation


def check_seen(annotation: Annotation, revision: int) -> None:
    if annotation.revision != revision:
        last = annotation.revisions.filter(number=annotation.revision).first()
        who = last.author if last else "Processing or another person" if annotation.original_id else "Processing"
        raise ConflictError(f"{who} changed this label after you opened it. Look again, then decide.")


@contextmanager
def revising(annotation: Annotation, author: User, **details: Any) -> Iterator[None]:
    """Change a locked annotation inside this block. `details` are further fields of the revision."""
    before = annotation.state()
    yield
    if annotation.status == Status.ACCEPTED and (why := why_unacceptable(annotation)):
        raise InputError(why)
    after = annotation.state()
    if before["status"] != after["status"]:
        decided = annotation.status != Status.PROPOSED
        annotation.decided_by, annotation.decided_at = (author, timezone.now()) if decided else (None, None)
    if Status.ACCEPTED in (before["status"], after["status"]) and before != after and not annotation.original_id:
        [annotation.sequence] = next_numbers(annotation.project_id)
    annotation.touched = True
    annotation.revision += 1
    annotation.save()
    annotation.revisions.create(number=annotation.revision, author=author, before=before, after=after, **details)


def restore(annotation: Annotation, state: dict[str, Any]) -> None:
    """Confirmation is the reader's own, so no reviewer's undo reaches it."""
    for name in state.keys() - {"confirmed"}:
        setattr(annotation, name, state[name])


def why_unacceptable(annotation: Annotation) -> str:
    if not annotation.finding:
        return "Name the finding before you accept this region."
    if annotation.point is None and annotation.finding != NORMAL:
        return "Place the point before you accept this label."
    return ""
