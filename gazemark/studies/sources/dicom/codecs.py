"""A pydicom decoding plugin on imagecodecs, for the JPEG families and RLE.

GDCM, which pydicom would try first, aborts the whole process on some corrupt JPEG streams and lacks 12-bit JPEG.
"""

import struct
from functools import cache

import imagecodecs
import numpy as np
from pydicom import uid
from pydicom.pixels.decoders.base import Decoder, DecodeRunner, get_decoder

START_OF_FRAME = frozenset({0xC0, 0xC1, 0xC2, 0xC3, 0xF7})
SYNTAXES = frozenset(
    {*uid.JPEGTransferSyntaxes, *uid.JPEGLSTransferSyntaxes, *uid.JPEG2000TransferSyntaxes, uid.RLELossless}
)


@cache
def decoder_for(syntax: uid.UID) -> Decoder:
    """Raises NotImplementedError for video and private compressions."""
    if syntax not in SYNTAXES:
        return get_decoder(syntax)
    decoder = Decoder(syntax)
    decoder.add_plugin("imagecodecs", (__name__, decode_frame.__name__))
    return decoder


def is_available(syntax: str) -> bool:
    return syntax in SYNTAXES


def decode_frame(stream: bytes, runner: DecodeRunner) -> bytes:
    syntax, pixels = runner.transfer_syntax, runner.rows * runner.columns * runner.samples_per_pixel
    if syntax == uid.RLELossless:
        runner.set_option("planar_configuration", 1)
        return bytes(imagecodecs.dicomrle_decode(stream, runner.pixel_dtype, out=pixels * runner.pixel_dtype.itemsize))
    is_wavelet = syntax in uid.JPEG2000TransferSyntaxes
    # Decoders allocate what the stream asks for, and only the header's size has been held against the limits.
    if (_wavelet_size if is_wavelet else _jpeg_size)(stream) != (runner.rows, runner.columns, runner.samples_per_pixel):
        raise ValueError("The stream's size is not the header's.")
    if is_wavelet:
        values = imagecodecs.jpeg2k_decode(stream, planar=False)
        if runner.photometric_interpretation in ("YBR_ICT", "YBR_RCT"):
            runner.set_option("photometric_interpretation", "RGB")
    elif syntax in uid.JPEGLSTransferSyntaxes:
        values = imagecodecs.jpegls_decode(stream)
    else:
        # Equal colour spaces leave the components as they are; pydicom converts them by the header.
        space = "RGB" if runner.samples_per_pixel == 3 else None
        values = imagecodecs.jpeg8_decode(stream, colorspace=space, outcolorspace=space)
    runner.set_option("planar_configuration", 0)
    return np.asarray(values).astype(runner.pixel_dtype, copy=False).tobytes()


def _jpeg_size(stream: bytes) -> tuple[int, ...]:
    position = 2
    while stream[position + 1] not in START_OF_FRAME:
        is_padding = stream[position + 1] == 0xFF
        position += 1 if is_padding else 2 + int.from_bytes(stream[position + 2 : position + 4])
    return struct.unpack_from(">HHB", stream, position + 5)


def _wavelet_size(stream: bytes) -> tuple[int, ...]:
    marker = stream.index(b"\xff\x4f\xff\x51")
    right, bottom, left, top, components = struct.unpack_from(">4I16xH", stream, marker + 8)
    return bottom - top, right - left, components
