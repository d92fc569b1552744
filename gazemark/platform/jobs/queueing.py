import logging
from typing import Any
from uuid import UUID

from celery import current_app
from django.db import transaction
from django.db.models.functions import Now
from kombu.exceptions import OperationalError

from gazemark.platform.access import REVIEWERS, Access
from gazemark.platform.errors import InputError
from gazemark.platform.jobs.kinds import KINDS, Queue
from gazemark.platform.models import Job, JobQuerySet, Project, User

NUDGE_LIFETIME_SECONDS = 30

logger = logging.getLogger(__name__)


def waiting() -> dict[str, Any]:
    """The fields of a job that waits for its first attempt."""
    return {
        "status": Job.Status.QUEUED,
        "queued_at": Now(),
        "progress": 0,
        "message": "",
        "error": "",
        "attempts": 0,
        "run_again": False,
        "lease": None,
        "finished_at": None,
    }


@transaction.atomic
def enqueue(
    kind: str,
    project: Project,
    subject: UUID,
    *,
    user: User | None = None,
    arguments: dict[str, Any] | None = None,
    queue: Queue | None = None,
) -> Job:
    """Make sure that the work runs after the caller's transaction has committed, and never twice at once."""
    job, _ = Job.objects.select_for_update().get_or_create(
        kind=kind, subject=subject, defaults={"project": project, "created_by": user, "queue": KINDS[kind].queue}
    )
    changes = {Job.Status.RUNNING: {"run_again": True}, Job.Status.QUEUED: {}}.get(Job.Status(job.status), waiting())
    Job.objects.filter(pk=job.pk).change(**changes, arguments=arguments or {}, queue=queue or job.queue)
    job.refresh_from_db()
    transaction.on_commit(lambda: nudge(job.queue))
    return job


def nudge(queue: str) -> None:
    try:
        current_app.send_task("gazemark.work", [queue], queue=queue, expires=NUDGE_LIFETIME_SECONDS, retry=False)
    except (OperationalError, OSError):
        logger.warning("The broker cannot be reached. Jobs wait in the database until it is back.")


def can_retry(job: Job) -> bool:
    return job.status == Job.Status.FAILED and KINDS[job.kind].discard_input is None


def retry(job: Job) -> Job:
    if job.status != Job.Status.FAILED:
        raise InputError("Only a failed job can be retried.")
    if not can_retry(job):
        raise InputError("This job's files were deleted when it ended. Send them again.")
    return enqueue(job.kind, job.project, job.subject, arguments=job.arguments)


def visible_to(access: Access) -> JobQuerySet:
    jobs = Job.objects.filter(project=access.project)
    return jobs if access.role in REVIEWERS else jobs.filter(created_by=access.user)
