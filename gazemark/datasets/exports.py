"""Asking for exports, and clearing old ones away."""

from typing import Any

from django.db import transaction
from django.utils import timezone

from gazemark.datasets.models import EXPORT_LIFETIME, Export
from gazemark.datasets.selection import Selection
from gazemark.datasets.versions import check_built, check_splittable
from gazemark.platform import jobs
from gazemark.platform.errors import InputError
from gazemark.platform.models import Job, Project, User
from gazemark.studies.dicomweb import archive_named

MOST_UNFINISHED = 10
MOST_KEPT = 200
"""For each person in a project. A script that exports in a loop must not fill the disk."""


def request_export(project: Project, user: User, **fields: Any) -> Export:
    export = Export(project=project, created_by=user, **fields)
    if export.archive:
        archive_named(export.archive, project.pk)
        export.images = True
    if export.version:
        check_built(export.version)
    elif export.is_split:
        check_splittable(project, Selection(), export.allow_unknown_patients)
    own = project.exports.filter(created_by=user)
    if own.filter(job__in=Job.objects.unfinished()).count() >= MOST_UNFINISHED:
        raise InputError(f"You have {MOST_UNFINISHED} exports in progress. Wait for one to end.")
    if own.count() >= MOST_KEPT:
        raise InputError(f"You have {MOST_KEPT} exports here. Delete some first.")
    with transaction.atomic():
        export.job = jobs.enqueue("export", project, export.pk, user=user)
        export.save()
    return export


def sweep_exports() -> None:
    Export.objects.filter(created_at__lt=timezone.now() - EXPORT_LIFETIME).delete()
