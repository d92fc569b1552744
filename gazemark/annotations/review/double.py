"""Double review: two reviewers each decide on a copy. If they agree, that settles the original."""

import copy
import uuid
from typing import Any

from django.db.models import F

from gazemark.annotations.matching import millimetres_apart
from gazemark.annotations.models import Annotation
from gazemark.annotations.outlines import dice
from gazemark.annotations.review.revising import Status, restore, revising
from gazemark.platform.errors import ConflictError
from gazemark.platform.models import User

AGREEING_MM = 10.0
AGREEING_DICE = 0.7


def copy_for(original: Annotation, reviewer: User) -> Annotation:
    if own := original.copies.filter(reviewer=reviewer).first():
        return own
    own = copy.copy(original)
    own.pk, own._state.adding = uuid.uuid4(), True
    own.original, own.reviewer, own.status = original, reviewer, Status.PROPOSED
    own.revision, own.touched, own.sequence, own.dispute = 1, False, None, ""
    own.decided_by = own.decided_at = None
    own.save()
    return own


def update_copies(original: Annotation, values: dict[str, Any]) -> None:
    """Copies that nobody has worked on follow the locked original, or agreeing on them would undo its change."""
    original.copies.filter(touched=False).update(**values, revision=F("revision") + 1)


def follow_author(original: Annotation, own: Annotation) -> None:
    """Someone who added a label goes on naming and outlining it. Their second reviewer is to judge the result."""
    is_authors = own.status == Status.ACCEPTED and own.revisions.filter(number=1).exists()
    if not is_authors or original.revisions.exists() or original.copies.filter(touched=True).count() > 1:
        return
    if (proposal := own.state() | {"status": Status.PROPOSED}) != original.state():
        restore(original, proposal)
        original.revision += 1
        original.save()
        update_copies(original, proposal)


def settle(original: Annotation, author: User) -> None:
    """Bring the locked original into line with its copies, after `author` has changed theirs."""
    if original.status != Status.PROPOSED and not original.by_consensus:
        raise ConflictError(f"{original.decided_by} has made the final decision on this label.")
    verdicts = list(original.copies.exclude(status=Status.PROPOSED).order_by("decided_at"))
    if len(verdicts) > 2:
        raise ConflictError("Two others have decided on this label since you were given it.")
    agreed = len(verdicts) == 2 and agree(*verdicts)
    if agreed or original.by_consensus:
        with revising(original, author):
            # The verdict that says more: one reviewer may have drawn an outline that the other did not.
            fuller = max(verdicts, key=lambda verdict: verdict.outline_id is not None, default=original)
            restore(original, fuller.state() if agreed else {"status": Status.PROPOSED})
    original.touched, original.by_consensus = True, agreed
    if len(verdicts) == 2 and not agreed:
        original.dispute = Annotation.Dispute.REVIEWERS
    elif original.dispute == Annotation.Dispute.REVIEWERS:
        original.dispute = ""
    original.save(update_fields=["touched", "by_consensus", "dispute"])


def agree(one: Annotation, other: Annotation) -> bool:
    if one.status != other.status or one.status == Status.REJECTED:
        return one.status == other.status
    if one.finding.casefold() != other.finding.casefold():
        return False
    if one.outline and other.outline:
        return dice(one.outline, other.outline) >= AGREEING_DICE
    return one.point == other.point or millimetres_apart(one, other) <= AGREEING_MM
