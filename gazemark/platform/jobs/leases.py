"""A worker holds a job by a lease. When the worker dies the lease runs out, and another takes the job over."""

import logging
import os
import socket
import threading
import time
import uuid
from datetime import timedelta
from typing import Any, Self

from django.conf import settings
from django.db import DatabaseError, connection
from django.db.models import F
from django.db.models.functions import Now

from gazemark.platform.models import Job, JobQuerySet

REPORT_SECONDS = 0.25

logger = logging.getLogger(__name__)


class LeaseLostError(Exception):
    """Another worker has taken the job over."""


def worker_name(pid: int) -> str:
    return f"{socket.gethostname()}:{pid}"


def _lease_end() -> Any:
    return Now() + timedelta(seconds=settings.JOB_LEASE_SECONDS)


def claim(queue: str) -> Job | None:
    """Take the job that has waited longest."""
    runnable = Job.objects.filter(queue=queue).runnable()
    while candidate := runnable.order_by("queued_at").values_list("pk", flat=True).first():
        lease = uuid.uuid4()
        if runnable.filter(pk=candidate).change(
            status=Job.Status.RUNNING,
            lease=lease,
            lease_ends_at=_lease_end(),
            worker=worker_name(os.getpid()),
            attempts=F("attempts") + 1,
            run_again=False,
            started_at=Now(),
        ):
            return Job.objects.select_related("project", "created_by").filter(pk=candidate, lease=lease).first()
    return None


def held(job: Job) -> JobQuerySet:
    """The job's row, if this lease still holds it."""
    return Job.objects.filter(pk=job.pk, lease=job.lease)


def release(jobs: JobQuerySet, *, count_attempt: bool) -> None:
    """End the leases of workers that are known to be gone, so that nobody waits for them to run out."""
    jobs.filter(status=Job.Status.RUNNING).change(
        status=Job.Status.QUEUED, lease=None, attempts=F("attempts") - (0 if count_attempt else 1)
    )


class Heartbeat:
    """Renews the lease and stores progress from a thread of its own, outside the handler's transactions."""

    def __init__(self, job: Job) -> None:
        self._job = job
        self._state = (0.0, "")
        self._lost = False
        self._stopped = threading.Event()
        self._thread = threading.Thread(target=self._beat, daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopped.set()
        self._thread.join()

    def progress(self, fraction: float, message: str) -> None:
        if self._lost:
            raise LeaseLostError
        self._state = (min(max(float(fraction), 0.0), 1.0), message[:200])

    def _beat(self) -> None:
        stored, stored_at = self._state, time.monotonic()
        while not self._stopped.wait(REPORT_SECONDS):
            state = self._state
            if state == stored and time.monotonic() - stored_at < settings.JOB_LEASE_SECONDS / 6:
                continue
            try:
                self._lost = not held(self._job).change(lease_ends_at=_lease_end(), progress=state[0], message=state[1])
                stored, stored_at = state, time.monotonic()
            except DatabaseError:
                logger.warning("The lease of job %s could not be renewed", self._job.pk)
            finally:
                connection.close()
