"""An imported recording as chunks, encoded ahead of time so that the transaction that stores them is short."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, astuple, dataclass, field
from pathlib import Path
from typing import IO, Any

import av
import numpy as np

from gazemark.gaze.models import Chunk, Reading, Stream
from gazemark.gaze.recording import Samples, Track, View
from gazemark.gaze.streams import codec
from gazemark.gaze.streams.audio import PIECE_BYTES, Block
from gazemark.gaze.streams.loading import view_row
from gazemark.gaze.streams.states import Shown
from gazemark.platform.audio import SAMPLE_RATE, decode, duration
from gazemark.platform.progress import Progress
from gazemark.studies.coordinates import ScreenPoints

SAMPLES_A_CHUNK = 16_384
VIEWS_A_CHUNK = 500
FRAMES_A_CHUNK = 10 * SAMPLE_RATE
FLAC_BYTES_A_SECOND = 20_000
_BYTES_A_QUERY = 4 * 2**20

Piece = tuple[float, float, bytes]
"""A chunk's start, end and data."""


@dataclass
class _Packed:
    stream: Stream
    chunks: list[tuple[float, float, int]] = field(default_factory=list)
    """Start, end and size."""


class Package:
    """Streams that wait in a scratch file."""

    def __init__(self, scratch: IO[bytes]) -> None:
        self._scratch = scratch
        self._streams: list[_Packed] = []
        self._hash = hashlib.sha256()

    @property
    def fingerprint(self) -> str:
        return self._hash.hexdigest()

    @property
    def span(self) -> tuple[float, float]:
        chunks = [chunk for packed in self._streams for chunk in packed.chunks]
        return min(start for start, _, _ in chunks), max(end for _, end, _ in chunks)

    def add_track(self, track: Track, screen: int) -> None:
        targets = [astuple(target) for target in track.targets]
        details = {"screen": asdict(track.screen), "source": track.source, "targets": targets}
        self._add(Stream.Kind.GAZE, _sample_pieces(track.samples), screen, details)

    def add_views(self, views: Sequence[View], series: Sequence[str]) -> None:
        for screen in sorted({view.track for view in views}):
            shown = [
                Shown(view.start, view.end, series[view.stack], view.slice, view.placement, view.window)
                for view in views
                if view.track == screen
            ]
            self._add(Stream.Kind.DISPLAYS, _view_pieces(shown), screen)

    def add_audio(self, path: Path, start: float, progress: Progress) -> None:
        seconds = duration(path)
        if _can_be_kept(path, seconds):
            next(decode(path), None)
            with path.open("rb") as file:
                pieces = iter(lambda: file.read(PIECE_BYTES), b"")
                self._add(Stream.Kind.OGG, ((start, start + seconds, codec.encode_bytes(piece)) for piece in pieces))
        else:
            self._add(Stream.Kind.SOUND, _sound_pieces(path, start, seconds, progress))

    def store(self, reading: Reading) -> None:
        self._scratch.seek(0)
        for packed in self._streams:
            packed.stream.reading = reading
            packed.stream.save()
            batch, size = [], 0
            for number, (start, end, length) in enumerate(packed.chunks):
                data = self._scratch.read(length)
                batch.append(Chunk(stream=packed.stream, number=number, start=start, end=end, data=data))
                if (size := size + length) > _BYTES_A_QUERY:
                    Chunk.objects.bulk_create(batch)
                    batch, size = [], 0
            Chunk.objects.bulk_create(batch)

    def _add(self, kind: str, pieces: Iterable[Piece], screen: int = 0, details: dict[str, Any] | None = None) -> None:
        packed = _Packed(Stream(name=f"{kind}-{screen}", kind=kind, screen=screen, details=details or {}))
        self._streams.append(packed)
        self._hash.update(json.dumps([kind, screen, details]).encode())
        for start, end, data in pieces:
            self._hash.update(f"{start:.6f}".encode() + data)
            self._scratch.write(data)
            packed.chunks.append((start, end, len(data)))


def _sample_pieces(samples: Samples) -> Iterator[Piece]:
    for first in range(0, len(samples), SAMPLES_A_CHUNK):
        time, points = samples.time[first : first + SAMPLES_A_CHUNK], samples.points[first : first + SAMPLES_A_CHUNK]
        yield float(time[0]), float(time[-1]), codec.encode_samples(Samples(time, ScreenPoints(points)))


def _view_pieces(views: list[Shown]) -> Iterator[Piece]:
    for first in range(0, len(views), VIEWS_A_CHUNK):
        part = views[first : first + VIEWS_A_CHUNK]
        yield part[0].start, max(view.end for view in part), codec.encode_rows([view_row(view) for view in part])


def _can_be_kept(path: Path, seconds: float) -> bool:
    """Ogg seeks to the sample and is usually smaller than our FLAC. Tags and pictures may name people."""
    with path.open("rb") as file:
        if file.read(4) != b"OggS" or path.stat().st_size > seconds * FLAC_BYTES_A_SECOND:
            return False
        file.seek(0)
        with av.open(file, "r", format="ogg", metadata_errors="ignore") as container:
            tags = {name.lower() for name in (*container.metadata, *container.streams[0].metadata)}
            return len(container.streams) == 1 and tags <= {"encoder"}


def _sound_pieces(path: Path, start: float, seconds: float, progress: Progress) -> Iterator[Piece]:
    done = 0
    for block in _evenly(decode(path)):
        first, done = done, done + len(block)
        yield start + first / SAMPLE_RATE, start + done / SAMPLE_RATE, codec.encode_sound(codec.to_pcm(block))
        progress(min(1, done / SAMPLE_RATE / max(seconds, 1)), "Storing the audio")


def _evenly(blocks: Iterable[Block]) -> Iterator[Block]:
    """The same audio gives the same chunks, whichever file it came in."""
    rest = np.empty(0, np.float32)
    for block in blocks:
        rest = np.concatenate([rest, block])
        while len(rest) >= FRAMES_A_CHUNK:
            yield rest[:FRAMES_A_CHUNK]
            rest = rest[FRAMES_A_CHUNK:]
    if len(rest):
        yield rest
