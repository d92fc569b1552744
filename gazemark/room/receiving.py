"""Chunks from pages and bridges go into the database. Each `store` returns only once they are committed."""

import time
from datetime import UTC, datetime
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import Q

from gazemark.gaze.models import Chunk, Reading, Stream
from gazemark.gaze.recording import Samples
from gazemark.gaze.streams import codec
from gazemark.platform.access import Access
from gazemark.platform.errors import InputError
from gazemark.room import hot_queries, takes
from gazemark.room.models import Calibration, Consent, Pairing, Take
from gazemark.room.wire import STATES, Header, Received, State
from gazemark.studies.coordinates import ScreenPoints
from gazemark.studies.models import Series

MAX_READING_HOURS = 12
MAX_STREAMS = 2000
EARLIEST_SECONDS = -60
TRANSCRIBE_EVERY_SECONDS = 10
FRESH_SECONDS = 30

Status = Reading.Status

_KINDS = {"views": Stream.Kind.STATES, "pointer": Stream.Kind.POINTER, "audio": Stream.Kind.SOUND}
_NO_READING = "The chunk names no reading of yours in this project."


class PageReceiver:
    """Serves one connection, and remembers what it has looked up for the reading in hand."""

    def __init__(self, access: Access) -> None:
        self._own: dict[str, Any] = {"project": access.project, "reader": access.user}
        self._reading: UUID | None = None
        self._streams: dict[str, Stream] = {}
        self._slices: dict[UUID, int] = {}

    def store(self, chunk: Received) -> str:
        """Returns the reading's status."""
        header = chunk.header
        if header.kind not in _KINDS:
            raise InputError("A page sends views, pointer or audio.")
        if header.reading != self._reading:
            self._reading, self._streams, self._slices = header.reading, {}, {}
        data = _encoded(chunk)
        with transaction.atomic():
            stream = self._streams.get(header.stream) or self._stream(chunk)
            if (stream.kind, stream.screen) != (_KINDS[header.kind], header.screen):
                raise InputError("A stream keeps its kind and its screen.")
            status = self._append(stream, _row(stream, chunk, chunk.start, chunk.end, data))
            slices = self._note_series(stream, chunk.content) if isinstance(chunk.content, list) else {}
        self._streams[header.stream] = stream
        self._slices |= slices
        return status

    def _append(self, stream: Stream, row: Chunk) -> str:
        sound = stream.kind == Stream.Kind.SOUND
        # A second window that was left open must not keep a reading alive.
        heartbeat = stream.kind == Stream.Kind.STATES and stream.screen == 0
        status = hot_queries.advance(stream.reading_id, duration=row.end, has_audio=sound, active=heartbeat)
        if status is None:
            raise InputError(_NO_READING)
        if not _is_new(row):
            return status
        due = sound and row.start // TRANSCRIBE_EVERY_SECONDS < row.end // TRANSCRIBE_EVERY_SECONDS
        if status == Status.RECORDING and not due:
            return status
        reading = Reading.objects.select_related("project", "reader").get(pk=stream.reading_id)
        if status != Status.RECORDING:
            self._check_consent(stream.origin + row.start)
        if status == Status.ABANDONED and heartbeat and stream.origin + row.end > time.time() - FRESH_SECONDS:
            takes.revive(reading)
        if due or reading.has_ended:
            takes.process(reading)
        return reading.status

    def _check_consent(self, when: float) -> None:
        standing = Q(withdrawn_at=None) | Q(withdrawn_at__gt=datetime.fromtimestamp(when, UTC))
        if not Consent.objects.filter(standing, **self._own).exists():
            raise InputError("This was recorded after you withdrew your consent.")

    def _stream(self, chunk: Received) -> Stream:
        header, live = chunk.header, Reading.objects.filter(kind=Reading.Kind.LIVE, **self._own)
        reading = live.select_for_update(no_key=True).filter(pk=header.reading).first() if header.reading else None
        if reading is None:
            raise InputError(_NO_READING)
        if stream := reading.streams.filter(name=header.stream).first():
            return stream
        # The page's clock may be a little behind ours.
        begun = reading.takes.filter(start__lte=chunk.start + takes.PAUSE_SECONDS).order_by("start")
        take = begun.last() or reading.takes.earliest("start")
        details = self._describe_screen(reading, header) if header.kind == "views" else {"source": str(header.kind)}
        return _new_stream(take, header.stream, _KINDS[header.kind], header.screen, details)

    def _describe_screen(self, reading: Reading, header: Header) -> dict[str, Any]:
        calibrations = Calibration.objects.filter(**self._own)
        calibration = calibrations.filter(pk=header.calibration).first() if header.calibration else None
        if calibration is None:
            raise InputError("A chunk of views needs one of your calibrations.")
        pairings = Pairing.objects.filter(**self._own, screen=header.screen, paired=True)
        pairing = pairings.order_by("ends_at").last() if calibration.matrix else None
        if header.screen == 0:
            reading.gaze_source = pairing.tracker if pairing else calibration.source
        reading.simulated |= bool(pairing and pairing.simulated)
        reading.save(update_fields=["gaze_source", "simulated"])
        return {
            "calibration": str(calibration.pk),
            "screen": calibration.screen,
            "matrix": calibration.matrix,
            "error": {name: calibration.accuracy[name] for name in ("error_degrees", "error_mm")},
        }

    def _note_series(self, stream: Stream, states: list[State]) -> dict[UUID, int]:
        shown = {(viewport.series, viewport.slice) for state in states for viewport in state.viewports}
        slices = dict(self._slices)
        if new := {series for series, _ in shown} - slices.keys():
            found = Series.objects.filter(pk__in=new, project=self._own["project"]).only("slices")
            slices |= {series.pk: series.slices for series in found}
            stream.reading.series.add(*found)
        if any(index >= slices.get(series, 0) for series, index in shown):
            raise InputError("A view names a series or a slice that this project does not have.")
        return slices


class BridgeReceiver:
    """Keeps the samples that fall in the reader's recordings, and no others."""

    def __init__(self, pairing: Pairing) -> None:
        self._pairing = pairing
        self._stream: Stream | None = None

    def store(self, chunk: Received) -> None:
        if chunk.header.kind != "gaze" or not isinstance(samples := chunk.content, Samples):
            raise InputError("A bridge sends gaze.")
        for take in hot_queries.takes_between(self._pairing, chunk.start, chunk.end):
            end = min(take.end, take.origin + MAX_READING_HOURS * 3600)
            inside = (samples.time >= take.start) & (samples.time < end)
            if inside.any():
                self._store(take, chunk, Samples(samples.time[inside], ScreenPoints(samples.points[inside])))

    def _store(self, take: Take, chunk: Received, samples: Samples) -> None:
        pairing, stream = self._pairing, self._stream
        data = codec.encode_samples(samples, codec.FRACTION_DECIMALS)
        name = f"{pairing.pk.hex}/{chunk.header.stream}/{take.pk}"
        with transaction.atomic():
            if (status := hot_queries.advance(take.reading_id)) is None:
                return
            if stream is None or stream.name != name:
                known = Stream.objects.filter(reading=take.reading_id, name=name).first()
                stream = known or _new_stream(
                    take, name, Stream.Kind.TRACKER, pairing.screen, {"source": pairing.tracker}
                )
            row = _row(stream, chunk, float(samples.time.min()), float(samples.time.max()), data)
            if _is_new(row) and status in (Status.ENDED, Status.ABANDONED) and row.start < take.reading.duration:
                takes.process(take.reading)
        self._stream = stream


def _encoded(chunk: Received) -> bytes:
    if isinstance(chunk.content, list):
        return codec.encode_rows(STATES.dump_python(chunk.content, mode="json"))
    if isinstance(chunk.content, Samples):
        return codec.encode_samples(chunk.content)
    return codec.encode_sound(chunk.content)


def _new_stream(take: Take, name: str, kind: str, screen: int, details: dict[str, Any]) -> Stream:
    if Stream.objects.filter(reading=take.reading_id).count() >= MAX_STREAMS:
        raise InputError(f"A reading may hold {MAX_STREAMS} streams.")
    return Stream.objects.create(
        reading_id=take.reading_id, name=name, kind=kind, screen=screen, origin=take.origin, details=details
    )


def _row(stream: Stream, chunk: Received, start: float, end: float, data: bytes) -> Chunk:
    start, end = start - stream.origin, end - stream.origin
    if start < EARLIEST_SECONDS or end > MAX_READING_HOURS * 3600:
        raise InputError(f"The chunk's times lie before the reading, or more than {MAX_READING_HOURS} hours into it.")
    return Chunk(stream_id=stream.pk, number=chunk.header.number, start=start, end=end, digest=chunk.digest, data=data)


def _is_new(row: Chunk) -> bool:
    """Store the chunk, unless this very one is stored already."""
    if hot_queries.insert(row):
        return True
    if not Chunk.objects.filter(stream=row.stream_id, number=row.number, digest=row.digest).exists():
        raise InputError("A different chunk is stored under this number.")
    return False
