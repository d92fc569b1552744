"""A stretch of a reading's audio as a WAV file, of which any bytes can be had without making the rest."""

import struct
from collections.abc import Generator

from gazemark.gaze.streams.audio import ReadingAudio
from gazemark.gaze.streams.codec import to_pcm
from gazemark.platform.audio import SAMPLE_RATE

_HEADER = struct.Struct("<4sI4s4sIHHIIHH4sI")


class Clip:
    """Starts at `start` exactly, with silence if the audio began later, so a player's time maps onto the reading's."""

    def __init__(self, audio: ReadingAudio, start: float, end: float) -> None:
        self._audio, self._first = audio, audio.frame_at(start)
        sound = 2 * max(0, audio.frame_at(min(end, audio.end)) - self._first)
        pcm_mono = (1, 1, SAMPLE_RATE, 2 * SAMPLE_RATE, 2, 16)
        self._header = _HEADER.pack(b"RIFF", _HEADER.size - 8 + sound, b"WAVE", b"fmt ", 16, *pcm_mono, b"data", sound)
        self.size = _HEADER.size + sound

    def read(self, first: int, stop: int) -> Generator[bytes, None, None]:
        yield self._header[first:stop]
        first, stop = max(first - _HEADER.size, 0), stop - _HEADER.size
        times = (self._audio.start + (self._first + frame) / SAMPLE_RATE for frame in (first // 2, (stop + 1) // 2))
        skip, left = first % 2, stop - first
        for block in self._audio.blocks(*times):
            part = to_pcm(block).astype("<i2").tobytes()[skip : skip + left]
            yield part
            skip, left = 0, left - len(part)
