"""A mask as bytes. Format 1: the byte 1, then zlib over the slices within its box, each as packed bits."""

import zlib
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

FORMAT = b"\x01"


class Box(NamedTuple):
    """Inclusive, in image coordinates."""

    x_min: int
    y_min: int
    slice_min: int
    x_max: int
    y_max: int
    slice_max: int

    @property
    def shape(self) -> tuple[int, int, int]:
        return self.slice_max - self.slice_min + 1, self.y_max - self.y_min + 1, self.x_max - self.x_min + 1


def pack(slices: Iterable[NDArray[np.bool_]]) -> bytes:
    """Takes each slice of the box, cropped to it."""
    packer = zlib.compressobj()
    return FORMAT + b"".join(packer.compress(np.packbits(cropped).data) for cropped in slices) + packer.flush()


def unpack_cropped(packed: bytes, box: Box) -> NDArray[np.bool_]:
    """What `pack` took."""
    depth, rows, columns = box.shape
    return unpack(packed, Box(0, 0, 0, columns - 1, rows - 1, depth - 1), (rows, columns), 0, depth)


def unpack(packed: bytes, box: Box, shape: tuple[int, int], start: int, stop: int) -> NDArray[np.bool_]:
    """Slices `start` to `stop` of the whole grid. No bytes stand for a filled box."""
    depth, rows, columns = box.shape
    mask = np.zeros((stop - start, *shape), bool)
    within = mask[:, box.y_min : box.y_max + 1, box.x_min : box.x_max + 1]
    bits = np.frombuffer(zlib.decompress(packed[1:]), np.uint8).reshape(depth, -1) if packed else None
    for index in range(max(start, box.slice_min), min(stop, box.slice_max + 1)):
        if bits is None:
            within[index - start] = True
        else:
            within[index - start] = np.unpackbits(bits[index - box.slice_min], count=rows * columns).reshape(rows, -1)
    return mask
