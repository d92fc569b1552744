"""Handing out work, so that no two reviewers get the same label unless both are meant to."""

from datetime import timedelta
from uuid import UUID

from django.db import transaction
from django.db.models import Exists, F, Func, IntegerField, OuterRef, QuerySet, Subquery
from django.utils import timezone

from gazemark.annotations.models import Annotation, AnnotationQuerySet, Claim, LabellingSettings
from gazemark.annotations.review.double import copy_for
from gazemark.platform.access import ADMINS, Access
from gazemark.platform.models import Project, User

CLAIM_LASTS = timedelta(minutes=10)
ORDERS = {"confident": ("-confidence",), "uncertain": ("confidence",), "dictated": ("created_at", "id")}


def wait_for_turn(project_id: UUID) -> None:
    """Until the transaction ends, nobody else hands out or replaces the project's proposals."""
    Project.objects.select_for_update(no_key=True).values("pk").get(pk=project_id)


@transaction.atomic
def take(
    candidates: AnnotationQuerySet, access: Access, order: str, count: int, disputed: bool, plain: bool
) -> list[Annotation]:
    """Claim up to `count` more, and renew the reviewer's earlier claims. In double review they get copies."""
    wait_for_turn(access.project.pk)
    if plain:
        candidates = candidates.placed().filter(dispute="", outline=None).exclude(finding="")
    if access.role not in ADMINS:
        candidates = candidates.filter(series__held=False)
    until = timezone.now() + CLAIM_LASTS
    Claim.objects.filter(annotation__project=access.project, until__lt=timezone.now()).delete()
    _claims_of(access).update(until=until)
    blind = LabellingSettings.of(access.project).double_review and not disputed
    free = _free(candidates.filter(status=Annotation.Status.PROPOSED), access, blind, disputed).order_by(*ORDERS[order])
    taken = list(free.exclude(origin=Annotation.Origin.ATTENTION)[:count])
    taken += free.filter(origin=Annotation.Origin.ATTENTION)[: count - len(taken)]
    Claim.objects.bulk_create(Claim(annotation=one, reviewer=access.user, until=until) for one in taken)
    return [copy_for(one, access.user) for one in taken] if blind else taken


def release(decided: Annotation, reviewer: User) -> None:
    Claim.objects.filter(annotation=decided.original_id or decided.pk, reviewer=reviewer).delete()


@transaction.atomic
def claim_again(reopened: Annotation, reviewer: User) -> None:
    wait_for_turn(reopened.project_id)
    until = {"until": timezone.now() + CLAIM_LASTS}
    Claim.objects.update_or_create(until, annotation_id=reopened.original_id or reopened.pk, reviewer=reviewer)


def give_back(access: Access) -> None:
    _claims_of(access).delete()


def _claims_of(access: Access) -> QuerySet[Claim]:
    return Claim.objects.filter(reviewer=access.user, annotation__project=access.project)


def _free(proposed: AnnotationQuerySet, access: Access, blind: bool, disputed: bool) -> AnnotationQuerySet:
    claims = Claim.objects.filter(annotation=OuterRef("pk"))
    verdicts = Annotation.with_copies.filter(original=OuterRef("pk")).exclude(status=Annotation.Status.PROPOSED)
    unjudged = ~Exists(verdicts.filter(reviewer=access.user))
    if disputed:
        free = proposed.exclude(dispute="").filter(~Exists(claims))
        if access.role in ADMINS or not LabellingSettings.of(access.project).double_review:
            return free
        return free.filter(unjudged, dispute=Annotation.Dispute.REVIEWERS)
    if not blind:
        return proposed.filter(~Exists(claims))
    not_mine = proposed.filter(unjudged, ~Exists(claims.filter(reviewer=access.user)))
    return not_mine.alias(reviewers=_count(claims) + _count(verdicts)).filter(reviewers__lt=2)


def _count(rows: QuerySet[Claim] | AnnotationQuerySet) -> Subquery:
    return Subquery(rows.annotate(count=Func(F("pk"), function="COUNT", output_field=IntegerField())).values("count"))
