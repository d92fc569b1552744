"""Numbered chunks of gaze, kept until the server has committed them."""

import json
import logging
import secrets
import struct
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from gazemark_client.clocks import ServerClock
from gazemark_client.tracker import Sample

logger = logging.getLogger(__name__)

SAMPLE = struct.Struct("<ddd")
MOST_BYTES = 512 * 2**20
"""Six hours at 1,000 Hz."""
CHUNK_SAMPLES, CHUNK_SECONDS = 10_000, 30
MOST_UNANSWERED = 32


@dataclass
class _Chunk:
    payload: bytes
    is_on_server_clock: bool = False
    is_sent: bool = False


class Outbox:
    def __init__(self, clock: ServerClock, most_bytes: int = MOST_BYTES) -> None:
        self._clock, self._most_bytes = clock, most_bytes
        self._stream = secrets.token_urlsafe(16)
        self._chunks: dict[int, _Chunk] = {}
        self._next_number = self._bytes = 0

    @property
    def waiting_samples(self) -> int:
        return self._bytes // SAMPLE.size

    def add(self, samples: Sequence[Sample]) -> None:
        """Times are on this machine's clock."""
        run: list[Sample] = []
        for sample in sorted(samples, key=lambda sample: sample.time):
            if run and (len(run) == CHUNK_SAMPLES or sample.time - run[0].time > CHUNK_SECONDS):
                self._keep(run)
                run = []
            run.append(sample)
        if run:
            self._keep(run)

    def frames_to_send(self) -> Iterator[bytes]:
        for number, chunk in list(islice(self._chunks.items(), MOST_UNANSWERED)):
            if not chunk.is_sent:
                # Converted as late as can be, when the offset is best known, but once: a repeat must be the same.
                if not chunk.is_on_server_clock:
                    chunk.payload, chunk.is_on_server_clock = self._on_server_clock(chunk.payload), True
                chunk.is_sent = True
                header = json.dumps({"stream": self._stream, "number": number, "kind": "gaze"})
                yield header.encode() + b"\n" + chunk.payload

    def forget(self, number: int) -> None:
        if chunk := self._chunks.pop(number, None):
            self._bytes -= len(chunk.payload)

    def send_again(self) -> None:
        for chunk in self._chunks.values():
            chunk.is_sent = False

    def _keep(self, samples: list[Sample]) -> None:
        self._chunks[self._next_number] = chunk = _Chunk(b"".join(SAMPLE.pack(*sample) for sample in samples))
        self._next_number += 1
        self._bytes += len(chunk.payload)
        while self._bytes > self._most_bytes:
            logger.error("The server has been away too long: the oldest gaze is being dropped.")
            self.forget(next(iter(self._chunks)))

    def _on_server_clock(self, payload: bytes) -> bytes:
        first = SAMPLE.unpack_from(payload)[0]
        offset, drift = self._clock.offset_and_drift(first)
        samples = SAMPLE.iter_unpack(payload)
        return b"".join(SAMPLE.pack(time + offset + drift * (time - first), x, y) for time, x, y in samples)
