"""Chunks from pages and bridges go into the database. Each function returns only once they are committed."""

import time
from datetime import UTC, datetime
from uuid import UUID

from django.db import IntegrityError, transaction
from django.db.models import Q
from django.utils import timezone

from gazemark.gaze.models import Chunk, Reading, Stream
from gazemark.gaze.recording import Samples
from gazemark.gaze.streams import codec
from gazemark.platform.access import Access
from gazemark.platform.errors import InputError
from gazemark.room import takes
from gazemark.room.models import Calibration, Consent, Pairing, Take
from gazemark.room.wire import STATES, Header, Received, State
from gazemark.studies.coordinates import ScreenPoints
from gazemark.studies.models import Series

MAX_READING_HOURS = 12
MAX_STREAMS = 2000
EARLIEST_SECONDS = -60
TRANSCRIBE_EVERY_SECONDS = 10
FRESH_SECONDS = 30

_KINDS = {"views": Stream.Kind.STATES, "pointer": Stream.Kind.POINTER, "audio": Stream.Kind.SOUND}


class PageReceiver:
    """Serves one connection, and remembers what it has looked up for the reading in hand."""

    def __init__(self, access: Access) -> None:
        self._access = access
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
            reading = self._locked_reading(chunk)
            stream = self._streams.get(header.stream) or self._stream(reading, chunk)
            if (stream.kind, stream.screen) != (_KINDS[header.kind], header.screen):
                raise InputError("A stream keeps its kind and its screen.")
            slices = self._note_series(reading, chunk.content) if isinstance(chunk.content, list) else {}
            if stored := _append(stream, chunk, chunk.start, chunk.end, data):
                _advance(reading, stream, stored)
        self._streams[header.stream] = stream
        self._slices |= slices
        return reading.status

    def _locked_reading(self, chunk: Received) -> Reading:
        """The lock puts each chunk before the end of the reading or after it, so that none goes unprocessed."""
        own = {"project": self._access.project, "reader": self._access.user}
        try:
            reading = Reading.objects.select_for_update(no_key=True).get(
                pk=chunk.header.reading, kind=Reading.Kind.LIVE, **own
            )
        except Reading.DoesNotExist:
            raise InputError("The chunk names no reading of yours in this project.") from None
        if reading.status != Reading.Status.RECORDING:
            then = datetime.fromtimestamp(chunk.start, UTC)
            if not Consent.objects.filter(Q(withdrawn_at=None) | Q(withdrawn_at__gt=then), **own).exists():
                raise InputError("This was recorded after you withdrew your consent.")
        return reading

    def _stream(self, reading: Reading, chunk: Received) -> Stream:
        header = chunk.header
        if stream := reading.streams.filter(name=header.stream).first():
            return stream
        # The page's clock may be a little behind ours.
        begun = reading.takes.filter(start__lte=chunk.start + takes.PAUSE_SECONDS).order_by("start")
        take = begun.last() or reading.takes.earliest("start")
        details = self._describe_screen(reading, header) if header.kind == "views" else {"source": header.kind}
        return _new_stream(take, header.stream, _KINDS[header.kind], header.screen, details)

    def _describe_screen(self, reading: Reading, header: Header) -> dict[str, object]:
        own = {"project": self._access.project, "reader": self._access.user}
        calibration = Calibration.objects.filter(pk=header.calibration, **own).first() if header.calibration else None
        if calibration is None:
            raise InputError("A chunk of views needs one of your calibrations.")
        pairings = Pairing.objects.filter(**own, screen=header.screen, paired=True)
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

    def _note_series(self, reading: Reading, states: list[State]) -> dict[UUID, int]:
        shown = {(viewport.series, viewport.slice) for state in states for viewport in state.viewports}
        slices = dict(self._slices)
        if new := {series for series, _ in shown} - slices.keys():
            found = list(Series.objects.filter(pk__in=new, project=self._access.project))
            slices |= {series.pk: series.slices for series in found}
            reading.series.add(*found)
        if any(index >= slices.get(series, 0) for series, index in shown):
            raise InputError("A view names a series or a slice that this project does not have.")
        return slices


def store_from_bridge(pairing: Pairing, chunk: Received) -> None:
    """Keep the samples that fall in the reader's recordings, and no others."""
    if chunk.header.kind != "gaze" or not isinstance(samples := chunk.content, Samples):
        raise InputError("A bridge sends gaze.")
    touched = Take.objects.filter(
        reader=pairing.reader, reading__project=pairing.project, end__gt=chunk.start, start__lte=chunk.end
    )
    for take in touched:
        end = min(take.end, take.origin + MAX_READING_HOURS * 3600)
        inside = (samples.time >= take.start) & (samples.time < end)
        if inside.any():
            _store_gaze(pairing, take, chunk, Samples(samples.time[inside], ScreenPoints(samples.points[inside])))


def _store_gaze(pairing: Pairing, take: Take, chunk: Received, samples: Samples) -> None:
    data = codec.encode_samples(samples, codec.FRACTION_DECIMALS)
    name = f"{pairing.pk.hex}/{chunk.header.stream}/{take.pk}"
    with transaction.atomic():
        reading = Reading.objects.select_for_update(no_key=True).get(pk=take.reading_id)
        stream = reading.streams.filter(name=name).first() or _new_stream(
            take, name, Stream.Kind.TRACKER, pairing.screen, {"source": pairing.tracker}
        )
        stored = _append(stream, chunk, float(samples.time.min()), float(samples.time.max()), data)
        if stored and reading.has_ended and stored.start < reading.duration:
            takes.process(reading)


def _encoded(chunk: Received) -> bytes:
    if isinstance(chunk.content, list):
        return codec.encode_rows(STATES.dump_python(chunk.content, mode="json"))
    if isinstance(chunk.content, Samples):
        return codec.encode_samples(chunk.content)
    return codec.encode_sound(chunk.content)


def _new_stream(take: Take, name: str, kind: str, screen: int, details: dict[str, object]) -> Stream:
    if Stream.objects.filter(reading=take.reading_id).count() >= MAX_STREAMS:
        raise InputError(f"A reading may hold {MAX_STREAMS} streams.")
    return Stream.objects.create(
        reading_id=take.reading_id, name=name, kind=kind, screen=screen, origin=take.origin, details=details
    )


def _append(stream: Stream, chunk: Received, start: float, end: float, data: bytes) -> Chunk | None:
    """None if this very chunk is stored already."""
    start, end, number = start - stream.origin, end - stream.origin, chunk.header.number
    if start < EARLIEST_SECONDS or end > MAX_READING_HOURS * 3600:
        raise InputError(f"The chunk's times lie before the reading, or more than {MAX_READING_HOURS} hours into it.")
    try:
        with transaction.atomic():
            return stream.chunks.create(number=number, start=start, end=end, digest=chunk.digest, data=data)
    except IntegrityError:
        if stream.chunks.filter(number=number, digest=chunk.digest).exists():
            return None
        raise InputError("A different chunk is stored under this number.") from None


def _advance(reading: Reading, stream: Stream, chunk: Chunk) -> None:
    sound = stream.kind == Stream.Kind.SOUND
    # A second window that was left open must not keep a reading alive.
    heartbeat = stream.kind == Stream.Kind.STATES and stream.screen == 0
    fresh = stream.origin + chunk.end > time.time() - FRESH_SECONDS
    if heartbeat and fresh and reading.status == Reading.Status.ABANDONED:
        takes.revive(reading)
    if heartbeat or chunk.end > reading.duration or sound > reading.has_audio:
        reading.duration, reading.has_audio = max(reading.duration, chunk.end), reading.has_audio or sound
        reading.active_at = timezone.now() if heartbeat else reading.active_at
        reading.save(update_fields=["duration", "has_audio", "active_at"])
    due = sound and chunk.start // TRANSCRIBE_EVERY_SECONDS < chunk.end // TRANSCRIBE_EVERY_SECONDS
    if due or reading.has_ended:
        takes.process(reading)
