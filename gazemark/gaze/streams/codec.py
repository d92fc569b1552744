"""The bytes of a stored chunk. Each starts with the version of its format."""

import io
import json
import struct
import zlib
from collections.abc import Iterable
from typing import IO, Any

import av
import numpy as np
from numpy.typing import NDArray

from gazemark.gaze.recording import Samples
from gazemark.platform.audio import SAMPLE_RATE, decode
from gazemark.platform.errors import InputError
from gazemark.studies.coordinates import Floats, ScreenPoints

VERSION = b"\x01"
TIME_DECIMALS = 6
PIXEL_DECIMALS = 2
FRACTION_DECIMALS = 5
FARTHEST = 1e9
"""No tracker means a position beyond this, so such a sample is stored as lost."""

_SAMPLES_HEADER = struct.Struct("<IIB3B")
"""The numbers of samples and of valid ones, the decimals, and the noisy bits of time, x and y."""


def encode_samples(samples: Samples, decimals: int = PIXEL_DECIMALS) -> bytes:
    """Times to the microsecond and positions to `decimals`, as the steps from one sample to the next.

    A step's low bits are noise, and are packed as they are. The rest is nearly constant, and is compressed.
    """
    valid = (np.abs(samples.points) < FARTHEST).all(axis=1)
    x, y = samples.points[valid].T * 10.0**decimals
    columns = [_steps(column) for column in (samples.time * 10.0**TIME_DECIMALS, x, y)]
    widths = [max(0, _middle(steps).bit_length() - 1) for steps in columns]
    pairs = list(zip(columns, widths, strict=True))
    noise = np.concatenate([(steps[:, None] >> np.arange(width) & 1).ravel() for steps, width in pairs])
    rest = np.concatenate([steps >> width for steps, width in pairs]).astype("<i8")
    packer = zlib.compressobj(wbits=-15, strategy=zlib.Z_RLE)
    byte_planes = rest.view(np.uint8).reshape(-1, 8).T.tobytes()
    packed = packer.compress(np.packbits(valid).tobytes() + byte_planes) + packer.flush()
    return (
        VERSION + _SAMPLES_HEADER.pack(len(samples), len(x), decimals, *widths) + packed + np.packbits(noise).tobytes()
    )


def decode_samples(chunk: bytes) -> Samples:
    body, unpacker = _body(chunk), zlib.decompressobj(wbits=-15)
    count, valid_count, decimals, *widths = _SAMPLES_HEADER.unpack_from(body)
    raw = np.frombuffer(unpacker.decompress(body[_SAMPLES_HEADER.size :]), np.uint8)
    noise = np.unpackbits(np.frombuffer(unpacker.unused_data, np.uint8))
    mask_bytes = (count + 7) // 8
    rest = np.ascontiguousarray(raw[mask_bytes:].reshape(8, -1).T).view("<i8")[:, 0]
    columns = []
    for length, width in zip((count + 2, valid_count + 2, valid_count + 2), widths, strict=True):
        low = noise[: length * width].reshape(length, width) @ (1 << np.arange(width))
        columns.append(_values(rest[:length] << width | low))
        rest, noise = rest[length:], noise[length * width :]
    points = np.full((count, 2), np.nan)
    points[np.unpackbits(raw[:mask_bytes], count=count).view(np.bool_)] = np.column_stack(columns[1:]) / 10.0**decimals
    return Samples(columns[0] / 10.0**TIME_DECIMALS, ScreenPoints(points))


def _steps(values: Floats) -> NDArray[np.int64]:
    """The steps' common unit, the usual step, then how far each is from it. The sign moves to the lowest bit."""
    steps = np.diff(np.rint(values).astype(np.int64), prepend=0).view(np.int64)
    unit = int(np.gcd.reduce(steps)) or 1
    usual = _middle(steps) // unit
    signed = np.append([unit, usual], steps // unit - usual)
    return (signed << 1) ^ (signed >> 63)


def _values(steps: NDArray[np.int64]) -> NDArray[np.int64]:
    signed = (steps >> 1) ^ -(steps & 1)
    return (signed[2:] + signed[1]).cumsum() * signed[0]


def _middle(values: NDArray[np.int64]) -> int:
    return int(np.partition(values, len(values) // 2)[len(values) // 2]) if len(values) else 0


def join_samples(parts: Iterable[Samples]) -> Samples:
    """All samples in order of time. Equal times keep their order."""
    parts = list(parts)
    time = np.concatenate([np.empty(0), *(part.time for part in parts)])
    points = np.concatenate([np.empty((0, 2)), *(part.points for part in parts)])
    if (np.diff(time) < 0).any():
        order = np.argsort(time, kind="stable")
        time, points = time[order], points[order]
    return Samples(time, ScreenPoints(points))


def encode_rows(rows: list[Any]) -> bytes:
    return VERSION + zlib.compress(json.dumps(rows, separators=(",", ":")).encode(), wbits=-15)


def decode_rows(chunk: bytes) -> list[Any]:
    return json.loads(zlib.decompress(_body(chunk), wbits=-15))


def encode_sound(sound: NDArray[np.int16]) -> bytes:
    file = io.BytesIO()
    write_flac(file, [sound])
    return VERSION + file.getvalue()


def decode_sound(chunk: bytes) -> NDArray[np.float32]:
    return np.concatenate(list(decode(io.BytesIO(_body(chunk)))))


def encode_bytes(piece: bytes) -> bytes:
    return VERSION + piece


def decode_bytes(chunk: bytes) -> bytes:
    return _body(chunk)


def to_pcm(block: NDArray[np.float32]) -> NDArray[np.int16]:
    return np.clip(np.rint(block * 32768), -32768, 32767).astype(np.int16)


def write_flac(file: IO[bytes], blocks: Iterable[NDArray[np.int16]]) -> None:
    with av.open(file, "w", format="flac", options={"metadata_header_padding": "0"}) as container:
        stream = container.add_stream("flac", rate=SAMPLE_RATE, layout="mono", format="s16")
        assert isinstance(stream, av.AudioStream)
        for block in blocks:
            frame = av.AudioFrame.from_ndarray(block[None], format="s16", layout="mono")
            frame.sample_rate = SAMPLE_RATE
            container.mux(stream.encode(frame))
        container.mux(stream.encode(None))


def _body(chunk: bytes) -> bytes:
    if chunk[:1] != VERSION:
        raise InputError("This reading was stored by a newer version of Gazemark. Upgrade to open it.")
    return chunk[1:]
