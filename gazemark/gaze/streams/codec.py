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
from gazemark.studies.coordinates import ScreenPoints

VERSION = b"\x01"
TIME_DECIMALS = 6
PIXEL_DECIMALS = 2
FRACTION_DECIMALS = 5
FARTHEST = 1e9
"""No tracker means a position beyond this, so such a sample is stored as lost."""

_SAMPLES_HEADER = struct.Struct("<IB")


def encode_samples(samples: Samples, decimals: int = PIXEL_DECIMALS) -> bytes:
    """Times to the microsecond and positions to `decimals`, as compressed differences."""
    valid = (np.abs(samples.points) < FARTHEST).all(axis=1)
    x, y = samples.points[valid].T * 10.0**decimals
    columns = (np.rint(column).astype(np.int64) for column in (samples.time * 10.0**TIME_DECIMALS, x, y))
    steps = np.concatenate([np.diff(column, prepend=0) for column in columns])
    unsigned = ((steps << 1) ^ (steps >> 63)).astype("<i8")
    # Byte planes put the nearly constant high bytes side by side.
    planes = unsigned.view(np.uint8).reshape(-1, 8).T
    packer = zlib.compressobj(wbits=-15, strategy=zlib.Z_RLE)
    packed = packer.compress(np.packbits(valid).tobytes() + planes.tobytes()) + packer.flush()
    return VERSION + _SAMPLES_HEADER.pack(len(samples), decimals) + packed


def decode_samples(chunk: bytes) -> Samples:
    body = _body(chunk)
    count, decimals = _SAMPLES_HEADER.unpack_from(body)
    raw = np.frombuffer(zlib.decompress(body[_SAMPLES_HEADER.size :], wbits=-15), np.uint8)
    mask_bytes = (count + 7) // 8
    valid = np.unpackbits(raw[:mask_bytes], count=count).view(np.bool_)
    unsigned = np.ascontiguousarray(raw[mask_bytes:].reshape(8, -1).T).view("<i8")[:, 0]
    steps = (unsigned >> 1) ^ -(unsigned & 1)
    points = np.full((count, 2), np.nan)
    points[valid] = steps[count:].reshape(2, -1).cumsum(axis=1).T / 10.0**decimals
    return Samples(steps[:count].cumsum() / 10.0**TIME_DECIMALS, ScreenPoints(points))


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
