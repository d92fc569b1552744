"""Who reads which study, and in what order."""

import random
from collections.abc import Sequence
from uuid import UUID

from django.db import transaction
from django.db.models import Max

from gazemark.gaze.models import Reading
from gazemark.platform.access import READERS
from gazemark.platform.errors import ConflictError, InputError
from gazemark.platform.models import Project
from gazemark.room.models import Assignment, Worklist
from gazemark.room.takes import abandon
from gazemark.studies.models import Study

MAX_ASSIGNMENTS = 100_000


@transaction.atomic
def create_worklist(
    project: Project,
    name: str,
    studies: Sequence[UUID],
    readers: Sequence[UUID],
    shuffled: bool = False,
    readers_per_study: int | None = None,
) -> Worklist:
    studies, readers = list(dict.fromkeys(studies)), list(dict.fromkeys(readers))
    each = readers_per_study or len(readers)
    _check(project, studies, readers, each)
    worklist = Worklist.objects.create(project=project, name=name, shuffled=shuffled)
    shares: dict[UUID, list[UUID]] = {reader: [] for reader in readers}
    for seat in range(len(studies) * each):
        shares[readers[seat % len(readers)]].append(studies[seat // each])
    if shuffled:
        for share in shares.values():
            random.shuffle(share)
    seats = [(reader, position, study) for reader, share in shares.items() for position, study in enumerate(share)]
    first = Assignment.objects.aggregate(last=Max("turn", default=0))["last"] + 1
    Assignment.objects.bulk_create(
        (
            Assignment(worklist=worklist, reader_id=reader, study_id=study, position=position, turn=turn)
            for turn, (reader, position, study) in enumerate(seats, first)
        ),
        batch_size=2000,
    )
    return worklist


@transaction.atomic
def delete_worklist(worklist: Worklist) -> None:
    unfinished = Reading.objects.filter(
        assignment__worklist=worklist, status__in=[Reading.Status.RECORDING, Reading.Status.PAUSED]
    )
    for reading in unfinished.select_for_update(of=("self",)):
        if reading.status == Reading.Status.RECORDING:
            raise ConflictError(f"{reading.reader} is reading a study of this worklist. Try again when they have done.")
        abandon(reading)
    worklist.delete()


def _check(project: Project, studies: list[UUID], readers: list[UUID], each: int) -> None:
    if each > len(readers):
        raise InputError(f"{each} readers for each study need at least {each} readers, not {len(readers)}.")
    if len(studies) * each > MAX_ASSIGNMENTS:
        raise InputError(f"A worklist may hold {MAX_ASSIGNMENTS:,} assignments. Split it.")
    if project.memberships.filter(user__in=readers, role__in=READERS).count() < len(readers):
        raise InputError("Only the project's readers and admins can be given studies.")
    if unknown := len(studies) - Study.objects.readable().filter(project=project, pk__in=studies).count():
        raise InputError(f"{unknown} of the studies are not in this project, or are held for an admin to look at.")
