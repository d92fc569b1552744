"""The life of a live reading: start, pause, finish and abandonment.

Locks are taken in one order: the reader, then a reading, then its job.
"""

import time
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import Max, Q
from django.utils import timezone

from gazemark.gaze.models import Chunk, Reading, Stream
from gazemark.platform import jobs
from gazemark.platform.errors import ConflictError, InputError
from gazemark.platform.models import User
from gazemark.room.models import FOREVER, Assignment, Consent, Take

Status = Reading.Status

PAUSE_SECONDS = 5.0
"""A longer pause is shortened to this on the reading's clock."""
SILENT_LIMIT = timedelta(minutes=10)
PAUSE_LIMIT = timedelta(hours=24)
OUTAGE_SECONDS = 4 * 3600
"""An abandoned reading may only be cut off from us, so a bridge's gaze is kept for this much longer."""
SWEEP_SECONDS = 7 * 24 * 3600


@transaction.atomic
def start(assignment: Assignment) -> None:
    pause_all(assignment.reader, ~Q(assignment=assignment))
    assignment.refresh_from_db()
    project = assignment.worklist.project
    if not Consent.objects.filter(project=project, reader=assignment.reader, withdrawn_at=None).exists():
        raise InputError("Recording starts only after you have given your consent.")
    if assignment.reading is None:
        assignment.reading = Reading.objects.create(
            project=project,
            reader=assignment.reader,
            name=str(assignment.study)[:200],
            kind=Reading.Kind.LIVE,
            status=Status.PAUSED,
        )
        assignment.save(update_fields=["reading"])
    reading = _locked(assignment)
    if reading.status == Status.ENDED:
        raise ConflictError("You have already finished this study.")
    if reading.status != Status.RECORDING:
        _begin_take(reading, assignment.reader)
    _set_status(reading, Status.RECORDING)


@transaction.atomic
def pause(assignment: Assignment) -> None:
    reading = _locked(assignment)
    if reading.status == Status.RECORDING:
        _stop(reading, Status.PAUSED)


@transaction.atomic
def finish(assignment: Assignment) -> None:
    reading = _locked(assignment)
    if reading.status != Status.ENDED:
        _stop(reading, Status.ENDED)


def pause_all(reader: User, *conditions: Q, **filters: Any) -> None:
    User.objects.select_for_update(no_key=True).get(pk=reader.pk)
    recording = Reading.objects.filter(*conditions, reader=reader, status=Status.RECORDING, **filters)
    for reading in recording.select_for_update(of=("self",), no_key=True):
        _stop(reading, Status.PAUSED)


def abandon(reading: Reading) -> None:
    """For a reading that the caller has locked."""
    now = time.time()
    reading.takes.filter(end=FOREVER).update(end=now + OUTAGE_SECONDS, sweep_at=now + SWEEP_SECONDS)
    _set_status(reading, Status.ABANDONED)
    process(reading)


def abandon_silent_readings() -> None:
    now = timezone.now()
    silent = Reading.objects.filter(
        Q(status=Status.RECORDING, active_at__lt=now - SILENT_LIMIT)
        | Q(status=Status.PAUSED, active_at__lt=now - PAUSE_LIMIT)
    )
    for key in silent.values_list("pk", flat=True):
        with transaction.atomic():
            if reading := silent.select_for_update(no_key=True).filter(pk=key).first():
                abandon(reading)


def sweep_unseen_gaze() -> None:
    """Delete what a bridge went on sending after the page had gone, and with it the recording sign."""
    for take in Take.objects.filter(sweep_at__lt=time.time()):
        chunks = Chunk.objects.filter(stream__reading=take.reading_id, stream__origin=take.origin)
        last_seen = chunks.filter(stream__kind=Stream.Kind.STATES).aggregate(end=Max("end", default=-FOREVER))["end"]
        chunks.filter(stream__kind=Stream.Kind.TRACKER, start__gt=last_seen).delete()
        Take.objects.filter(pk=take.pk).update(sweep_at=None)


def revive(reading: Reading) -> None:
    """A locked, abandoned reading whose page turns out to be still at work goes on, unless another has begun."""
    if reading.takes.filter(end__gt=time.time()).update(end=FOREVER, sweep_at=None):
        _set_status(reading, Status.RECORDING)


def process(reading: Reading) -> None:
    """Transcribe what has come. The pipeline goes on to labels once the reading has ended."""
    jobs.enqueue("transcribe", reading.project, reading.pk, user=reading.reader, queue=jobs.Queue.LIVE)


def _locked(assignment: Assignment) -> Reading:
    if assignment.reading_id is None:
        raise InputError("This study has not been started.")
    assignment.reading = Reading.objects.select_for_update(no_key=True).get(pk=assignment.reading_id)
    return assignment.reading


def _begin_take(reading: Reading, reader: User) -> None:
    now = origin = time.time()
    if before := reading.takes.order_by("start").last():
        length = reading.duration
        if reading.status == Status.PAUSED:
            # A second window may still hold chunks from up to the pause.
            length = max(length, before.end - before.origin)
        origin = max(before.origin, now - length - PAUSE_SECONDS)
    Take.objects.filter(reader=reader, end__gt=now).update(end=now)
    Take.objects.create(reading=reading, reader=reader, start=now, origin=origin)


def _stop(reading: Reading, status: Status) -> None:
    now = time.time()
    reading.takes.filter(end__gt=now).update(end=now)
    _set_status(reading, status)
    process(reading)


def _set_status(reading: Reading, status: Status) -> None:
    reading.status, reading.active_at = status, timezone.now()
    reading.save(update_fields=["status", "active_at"])
