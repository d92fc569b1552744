"""A reading's dictation as one stream of 16 kHz mono samples on the reading's clock, however it was stored."""

import io
from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from gazemark.gaze.models import Chunk, Reading, Stream
from gazemark.gaze.streams.anchors import Stamp, first_frames
from gazemark.gaze.streams.codec import decode_bytes, decode_sound, to_pcm, write_flac
from gazemark.platform.audio import SAMPLE_RATE, decode

Block = NDArray[np.float32]

PIECE_BYTES = 256 * 1024
_CHUNKS_PER_QUERY = 30
_SILENT_BLOCK = 10 * SAMPLE_RATE


class ReadingAudio(ABC):
    """Times are seconds on the reading's clock. `end` is where the audio ended when this was opened."""

    suffix: str

    def __init__(self, start: float, frames: int) -> None:
        self.start, self.end = start, start + frames / SAMPLE_RATE

    def blocks(self, start: float | None = None, end: float | None = None) -> Iterator[Block]:
        """Consecutive blocks from `start` on, with silence where nothing was recorded."""
        position = 0 if start is None else self.frame_at(start)
        last = self.frame_at(self.end if end is None else min(end, self.end))
        if position >= last:
            return
        for first, block in self._placed(max(position, 0), last):
            if first >= last:
                break
            yield from _silence(first - position)
            position = max(position, first)
            if len(part := block[position - first : last - first]):
                yield part
                position += len(part)
        yield from _silence(last - position)

    def frame_at(self, time: float) -> int:
        return round((time - self.start) * SAMPLE_RATE)

    @abstractmethod
    def recorded_before(self, time: float) -> int:
        """A count that changes when late audio fills a gap before `time`."""

    @abstractmethod
    def save(self, file: IO[bytes]) -> None:
        """All of it, without loss, in the format that `suffix` names."""

    @abstractmethod
    def _placed(self, first: int, last: int) -> Iterator[tuple[int, Block]]:
        """The blocks that touch these frames, in order, each with its first frame."""


def open_audio(reading: Reading) -> ReadingAudio | None:
    rows = list(
        Chunk.objects.filter(stream__reading=reading, stream__kind__in=[Stream.Kind.SOUND, Stream.Kind.OGG])
        .order_by("stream_id", "number")
        .values_list("pk", "stream__kind", "stream_id", "number", "start", "end")
    )
    if not rows:
        return None
    zero = reading.audio_start
    keys = [row[0] for row in rows]
    stamps = [Stamp(stream, number, start - zero, end - zero) for _, _, stream, number, start, end in rows]
    return _OggAudio(zero, keys, stamps[0].frames) if rows[0][1] == Stream.Kind.OGG else _Sound(zero, keys, stamps)


class _Sound(ReadingAudio):
    """Chunks that each decode alone."""

    suffix = ".flac"

    def __init__(self, start: float, keys: list[int], stamps: list[Stamp]) -> None:
        placed = zip(first_frames(stamps), stamps, keys, strict=True)
        self._chunks = sorted((first, first + stamp.frames, key) for first, stamp, key in placed)
        super().__init__(start, max(0, *(last for _, last, _ in self._chunks)))

    def recorded_before(self, time: float) -> int:
        frame = self.frame_at(time)
        return sum(first < frame for first, _, _ in self._chunks)

    def save(self, file: IO[bytes]) -> None:
        write_flac(file, map(to_pcm, self.blocks()))

    def _placed(self, first: int, last: int) -> Iterator[tuple[int, Block]]:
        wanted = [(start, key) for start, end, key in self._chunks if start < last and end > first]
        for offset in range(0, len(wanted), _CHUNKS_PER_QUERY):
            batch = wanted[offset : offset + _CHUNKS_PER_QUERY]
            stored = dict(Chunk.objects.filter(pk__in=[key for _, key in batch]).values_list("pk", "data"))
            for start, key in batch:
                yield start, decode_sound(bytes(stored[key]))


class _OggAudio(ReadingAudio):
    """An imported file, kept as it came."""

    suffix = ".ogg"

    def __init__(self, start: float, keys: list[int], frames: int) -> None:
        super().__init__(start, frames)
        self._keys = keys

    def recorded_before(self, time: float) -> int:
        return 0

    def save(self, file: IO[bytes]) -> None:
        for key in self._keys:
            file.write(_piece(key))

    def _placed(self, first: int, last: int) -> Iterator[tuple[int, Block]]:
        for block in decode(io.BufferedReader(_PiecedFile(self._keys)), start=first / SAMPLE_RATE):
            yield first, block
            first += len(block)
            if first >= last:
                return


class _PiecedFile(io.RawIOBase):
    name = "The reading's audio"

    def __init__(self, keys: list[int]) -> None:
        self._keys, self._position = keys, 0
        self._index, self._bytes = len(keys) - 1, _piece(keys[-1])
        self._size = self._index * PIECE_BYTES + len(self._bytes)

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._position = offset + {io.SEEK_SET: 0, io.SEEK_CUR: self._position, io.SEEK_END: self._size}[whence]
        return self._position

    def readinto(self, buffer: Any) -> int:
        if self._position >= self._size:
            return 0
        index, offset = divmod(self._position, PIECE_BYTES)
        if index != self._index:
            self._index, self._bytes = index, _piece(self._keys[index])
        part = self._bytes[offset : offset + len(buffer)]
        buffer[: len(part)] = part
        self._position += len(part)
        return len(part)


def _piece(key: int) -> bytes:
    return decode_bytes(bytes(Chunk.objects.values_list("data", flat=True).get(pk=key)))


def _silence(frames: int) -> Iterator[Block]:
    for done in range(0, frames, _SILENT_BLOCK):
        yield np.zeros(min(_SILENT_BLOCK, frames - done), np.float32)
