"""Reads a DICOM file up to its pixels, with or without a preamble, within the limits."""

import io
import zlib
from dataclasses import dataclass
from typing import IO, Any, BinaryIO, cast

from pydicom import uid
from pydicom.dataset import Dataset
from pydicom.filereader import read_dataset
from pydicom.tag import BaseTag

from gazemark.studies import limits
from gazemark.studies.sources.dicom.tags import text
from gazemark.studies.sources.files import SourceFile, UnreadableError

DAMAGED = "the DICOM file is damaged or cut short"
PIXEL_KEYWORDS = {0x7FE00008: "FloatPixelData", 0x7FE00009: "DoubleFloatPixelData", 0x7FE00010: "PixelData"}
UNDEFINED_LENGTH = 0xFFFFFFFF


@dataclass(frozen=True, slots=True)
class PixelElement:
    """Where a file's pixels are."""

    keyword: str
    vr: str | None
    offset: int
    length: int


@dataclass(frozen=True)
class Header:
    dataset: Dataset
    syntax: uid.UID
    pixels: PixelElement | None


def read_header(source: SourceFile) -> Header:
    with source.reading(DAMAGED), source.open() as opened:
        # A zip entry answers small reads slowly, and seeks backwards by starting again.
        file = opened if source.archive is None else io.BufferedReader(cast(Any, opened), 2**15)
        syntax = _read_syntax(file)
        if syntax != uid.DeflatedExplicitVRLittleEndian:
            return _read_dataset(file, syntax)
        with source.seekable(inflate, limits.GIB) as inflated:
            inflated.seek(0)
            return _read_dataset(inflated, syntax)


def inflate(file: IO[bytes]) -> IO[bytes]:
    """The dataset of a file in the deflated transfer syntax."""
    _read_syntax(file)
    inflater = zlib.decompressobj(-zlib.MAX_WBITS)
    dataset = inflater.decompress(file.read(limits.GIB), min(limits.GIB, limits.ZIP_RATIO_FREE_BYTES))
    if not inflater.eof:
        raise UnreadableError(f"it is cut short, or inflates to over {limits.ZIP_RATIO_FREE_BYTES // limits.MIB} MiB")
    return io.BytesIO(dataset)


def _read_syntax(file: IO[bytes]) -> uid.UID:
    """Leaves the file at the start of the dataset."""
    start = file.read(132)
    if start[128:] != b"DICM":
        file.seek(4 if start.startswith(b"DICM") else 0)
    meta = read_dataset(cast(BinaryIO, file), False, True, stop_when=lambda tag, vr, length: tag >> 16 != 2)
    guess = uid.ExplicitVRBigEndian if start.startswith(b"\x00\x08") else uid.ImplicitVRLittleEndian
    return uid.UID(text(meta, "TransferSyntaxUID") or guess)


def _read_dataset(file: IO[bytes], syntax: uid.UID) -> Header:
    pixels = None
    declared = 0

    def at_pixels(tag: BaseTag, vr: str | None, length: int) -> bool:
        nonlocal pixels, declared
        if int(tag) in PIXEL_KEYWORDS:
            pixels = PixelElement(PIXEL_KEYWORDS[int(tag)], vr, file.tell(), length)
            return True
        declared += 0 if length == UNDEFINED_LENGTH else length
        if declared > limits.HEADER_BYTES:
            raise UnreadableError(f"its header is damaged, or over {limits.HEADER_BYTES // limits.MIB} MiB")
        return False

    implicit, little_endian = syntax == uid.ImplicitVRLittleEndian, syntax != uid.ExplicitVRBigEndian
    dataset = read_dataset(cast(BinaryIO, file), implicit, little_endian, stop_when=at_pixels)
    return Header(dataset, syntax, pixels)
