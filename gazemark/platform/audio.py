"""Any audio file as a stream of 16 kHz mono samples, in memory that does not grow with its length."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import IO

import av
import numpy as np
from av.container import InputContainer
from numpy.typing import NDArray

from gazemark.platform.errors import InputError

SAMPLE_RATE = 16_000
MAX_HOURS = 24
BLOCK_SECONDS = 10
# After a seek, a decoder needs some audio before its output is right.
RUN_UP_SECONDS = 0.5
# Timestamps jitter by a few milliseconds. A longer step is a dropout, and must not move the words after it.
MIN_DROPOUT_SECONDS = 0.1
# FFmpeg also opens playlists, which name other files and addresses; an upload must not be able to.
CONTAINERS = "wav,w64,flac,mp3,aac,mov,ogg,matroska,aiff,caf,asf,amr,au,dss,avi"

Samples = NDArray[np.float32]
AudioSource = Path | IO[bytes]


def decode(source: AudioSource, start: float = 0.0) -> Iterator[Samples]:
    """Consecutive blocks from `start` seconds on, between -1 and 1. Dropouts and damaged stretches are silence."""
    with _open(source) as container:
        frames = _frames(container)
        first = next(frames, None)
        if first is None:
            raise InputError(f"{_name(source)}: the file holds no audio that can be decoded.")
        origin = first.time or 0.0
        if start > RUN_UP_SECONDS:
            container.seek(round((origin + start - RUN_UP_SECONDS) * av.time_base))
            frames = _frames(container)
            if (first := next(frames, None)) is None:
                return
        position = round(((first.time or 0.0) - origin - start) * SAMPLE_RATE)
        for block in chain(_silence(position / SAMPLE_RATE), _blocks(chain([first], frames), _name(source))):
            if len(block) > -position:
                yield block[max(-position, 0) :]
            position += len(block)


def duration(source: AudioSource) -> float:
    """Seconds. A browser's WebM states none, so its packets are counted, without decoding them."""
    with _open(source) as container:
        if container.duration:
            return container.duration / av.time_base
        stream = container.streams.audio[0]
        ends = (packet.pts + (packet.duration or 0) for packet in container.demux(stream) if packet.pts is not None)
        return float((max(ends, default=0) - (stream.start_time or 0)) * (stream.time_base or 0))


def _name(source: AudioSource) -> str:
    return str(source if isinstance(source, Path) else getattr(source, "name", "The dictation"))


@contextmanager
def _open(source: AudioSource) -> Iterator[InputContainer]:
    if not isinstance(source, Path):
        source.seek(0)
    elif not source.is_file():
        raise InputError(f"{source}: there is no such audio file.")
    try:
        with av.open(
            str(source.absolute()) if isinstance(source, Path) else source,
            "r",
            container_options={"format_whitelist": CONTAINERS},
            metadata_errors="ignore",
        ) as container:
            if not container.streams.audio:
                raise InputError(f"{_name(source)}: the file has no audio track.")
            yield container
    except av.FFmpegError as error:
        raise InputError(
            f"{_name(source)}: this cannot be read as audio. It is damaged, or not WAV, FLAC, MP3, M4A, Ogg or WebM."
        ) from error


def _frames(container: InputContainer) -> Iterator[av.AudioFrame]:
    for packet in container.demux(container.streams.audio[0]):
        try:
            yield from packet.decode()
        except av.InvalidDataError:
            continue


def _blocks(frames: Iterable[av.AudioFrame], name: str) -> Iterator[Samples]:
    run = _Run()
    expected: float | None = None
    seconds = 0.0
    for frame in frames:
        time, length = frame.time, frame.samples / frame.sample_rate
        if expected is None:
            expected = time or 0.0
        dropout = time - expected if time is not None and time - expected > MIN_DROPOUT_SECONDS else 0.0
        expected += dropout + length
        seconds += dropout + length
        if seconds > MAX_HOURS * 3600:
            raise InputError(f"{name}: the audio is longer than {MAX_HOURS} hours.")
        frame.pts = None
        if dropout or not run.takes(frame):
            yield from run.drain(last=True)
            yield from _silence(dropout)
            run = _Run()
            run.takes(frame)
        if run.pending.samples > BLOCK_SECONDS * frame.sample_rate:
            yield from run.drain(last=False)
    yield from run.drain(last=True)


class _Run:
    """Unbroken frames of one format. Resampling them by the block is several times quicker than one by one."""

    def __init__(self) -> None:
        self.pending = av.AudioFifo()
        self._resampler = av.AudioResampler("flt", "mono", SAMPLE_RATE)

    def takes(self, frame: av.AudioFrame) -> bool:
        try:
            self.pending.write(frame)
        except ValueError:  # Joined files may change their rate or channels on the way.
            return False
        return True

    def drain(self, *, last: bool) -> Iterator[Samples]:
        frames = self._resampler.resample(block) if (block := self.pending.read()) else []
        for frame in frames + (self._resampler.resample(None) if last else []):
            yield np.nan_to_num(frame.to_ndarray()[0].astype(np.float32)).clip(-1, 1)


def _silence(seconds: float) -> Iterator[Samples]:
    total, step = round(seconds * SAMPLE_RATE), BLOCK_SECONDS * SAMPLE_RATE
    for start in range(0, total, step):
        yield np.zeros(min(step, total - start), np.float32)
