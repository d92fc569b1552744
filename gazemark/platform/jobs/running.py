import logging
import traceback
from typing import Any

from django.db import InterfaceError, OperationalError, transaction
from django.db.models.functions import Now

from gazemark.platform.errors import InputError
from gazemark.platform.jobs.kinds import KINDS
from gazemark.platform.jobs.leases import Heartbeat, LeaseLostError, claim, held
from gazemark.platform.jobs.queueing import nudge, waiting
from gazemark.platform.models import Job

MOST_ATTEMPTS = 3

logger = logging.getLogger(__name__)


def work_through(queue: str) -> None:
    """Run jobs until the queue is empty."""
    while job := claim(queue):
        _run(job)


def _run(job: Job) -> None:
    if job.attempts > MOST_ATTEMPTS:
        cause = "It may have run out of memory, or lost the database."
        _finish(job, error=f"The worker stopped during this job {MOST_ATTEMPTS} times. {cause}")
        return
    try:
        with Heartbeat(job) as heartbeat:
            result = KINDS[job.kind].handler(job, heartbeat.progress)
    except LeaseLostError:
        logger.warning("Job %s was taken over by another worker", job.pk)
    except (OperationalError, InterfaceError):
        logger.warning("Job %s lost the database, and runs again when its lease ends", job.pk)
    except InputError as error:
        _finish(job, error=str(error))
    except Exception as error:
        _log(job, error)
        _finish(job, error=_readable(error))
    else:
        _finish(job, result=result)


def _readable(error: Exception) -> str:
    if isinstance(error, MemoryError):
        return "The worker ran out of memory."
    if isinstance(error, OSError) and error.strerror:
        return f"The worker could not read or write a file: {error.strerror}."
    return f"Gazemark failed unexpectedly ({type(error).__name__}). The worker's log has the details."


def _log(job: Job, error: Exception) -> None:
    if KINDS[job.kind].sees_identity:
        places = "".join(traceback.format_tb(error.__traceback__))
        logger.error("Job %s (%s) failed with %s\n%s", job.pk, job.kind, type(error).__name__, places)
    else:
        logger.error("Job %s (%s) failed", job.pk, job.kind, exc_info=error)


@transaction.atomic
def _finish(job: Job, *, result: Any = None, error: str = "") -> None:
    current = held(job).select_for_update().first()
    if current is None:
        return
    if discard_input := KINDS[job.kind].discard_input:
        discard_input(job)
    elif current.run_again:
        held(job).change(**waiting())
        transaction.on_commit(lambda: nudge(current.queue))
        return
    outcome = {"status": Job.Status.FAILED} if error else {"status": Job.Status.SUCCEEDED, "progress": 1}
    held(job).change(**outcome, error=error, result=result, message="", lease=None, finished_at=Now())
