"""A series in storage: decoded slices in blocks, so that one is cheap to read from a disk or from S3.

Format 1: `pixels-N.npy` holds consecutive slices before rescaling, uncompressed. A DICOM series also has
`headers.zip`, with each de-identified header as `N.dataset` and each slice's header and frame in `slices.json`.
"""

import io
import json
import math
import tempfile
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

import numpy as np
from django.core.files.base import File
from django.core.files.storage import default_storage
from numpy.typing import NDArray

FORMAT = 1
BLOCK_PIXELS = 2**22


def slices_per_block(rows: int, columns: int) -> int:
    return max(1, BLOCK_PIXELS // (rows * columns))


def write_block(folder: str, number: int, block: NDArray[Any]) -> None:
    buffer = io.BytesIO()
    np.save(buffer, np.ascontiguousarray(block), allow_pickle=False)
    default_storage.save(f"{folder}/pixels-{number}.npy", File(buffer))


def read_slices(folder: str, per_block: int, start: int, stop: int) -> list[NDArray[Any]]:
    slices: list[NDArray[Any]] = []
    for number in range(start // per_block, (stop - 1) // per_block + 1):
        first, last = max(start - number * per_block, 0), min(stop - number * per_block, per_block)
        with default_storage.open(f"{folder}/pixels-{number}.npy") as file:
            np.lib.format.read_magic(file)
            shape, _, dtype = np.lib.format.read_array_header_1_0(file)
            file.seek(first * math.prod(shape[1:]) * dtype.itemsize, io.SEEK_CUR)
            values = np.empty((last - first, *shape[1:]), dtype)
            if file.readinto(values.data.cast("B")) != values.nbytes:
                raise OSError(f"{folder}/pixels-{number}.npy is cut short")
        slices += list(values)
    return slices


def write_headers(folder: str, headers: Iterable[tuple[bytes, int]]) -> None:
    """Takes each slice's header and its frame number in that header."""
    slices = []
    with tempfile.TemporaryFile() as spool:
        with zipfile.ZipFile(spool, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            last, number = None, -1
            for header, frame in headers:
                if header != last:
                    last, number = header, number + 1
                    archive.writestr(f"{number}.dataset", header)
                slices.append((number, frame))
            archive.writestr("slices.json", json.dumps(slices))
        default_storage.save(f"{folder}/headers.zip", File(spool))


def read_headers(folder: str) -> Iterator[tuple[bytes, int]]:
    with default_storage.open(f"{folder}/headers.zip") as file, zipfile.ZipFile(file) as archive:
        read = lru_cache(maxsize=1)(archive.read)
        slices: Sequence[Sequence[int]] = json.loads(archive.read("slices.json"))
        for number, frame in slices:
            yield read(f"{number}.dataset"), frame


def delete_folder(folder: str) -> None:
    if not folder:
        raise ValueError("That would delete all of storage.")
    with suppress(FileNotFoundError):
        folders, files = default_storage.listdir(folder)
        for name in folders:
            delete_folder(f"{folder}/{name}")
        for name in files:
            default_storage.delete(f"{folder}/{name}")
        default_storage.delete(folder)
