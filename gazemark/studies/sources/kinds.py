"""What a file is, by its first bytes."""

import zlib
from typing import Literal

from gazemark.studies.sources.files import FileError, SourceFile, is_clutter

Kind = Literal["dicom", "nifti", "picture", "zip", "table", "other"]

IMAGE_SUFFIXES = (".dcm", ".dicom", ".ima", ".nii", ".nii.gz", ".png", ".jpg", ".jpeg", ".zip")
TABLE_SUFFIXES = (".csv", ".tsv")
OFFICE_SUFFIXES = (".docx", ".xlsx", ".pptx", ".odt", ".ods", ".jar", ".npz")
"""Zips inside, but nobody's images."""
DICOM_STARTS = (b"DICM", b"\x02\x00\x00\x00", b"\x02\x00\x01\x00", b"\x02\x00\x02\x00", b"\x08\x00", b"\x00\x08\x00")
"""Of files without the preamble."""
ADVICE = {
    (".tar", ".tgz", ".gz", ".7z", ".rar", ".bz2", ".xz"): "of archives, only zips are read; unpack it first",
    (
        ".hdr",
        ".nrrd",
        ".nhdr",
        ".mha",
        ".mhd",
        ".mgz",
        ".mnc",
    ): "this format is not read; convert it to .nii or .nii.gz",
    (".tif", ".tiff", ".bmp", ".webp"): "this format is not read; convert it to PNG",
    (".xls", ".xlsx", ".ods"): "a spreadsheet; save it as CSV if it is a manifest",
}
"""For files that are not read, though they may have been meant for the import."""


def advice_on(file: SourceFile) -> str:
    name = "" if is_clutter(file.name) else file.name.lower()
    return next((advice for suffixes, advice in ADVICE.items() if name.endswith(suffixes)), "")


def kind_of(file: SourceFile) -> Kind:
    name = file.name.lower()
    if is_clutter(file.name) or name.endswith(OFFICE_SUFFIXES):
        return "other"
    with file.reading("it could not be read"), file.open() as opened:
        start = opened.read(1024)
        if start[128:132] == b"DICM":
            return "dicom"
        if start.startswith((b"\x89PNG\r\n\x1a\n", b"\xff\xd8\xff")):
            return "picture"
        if start.startswith((b"PK\x03\x04", b"PK\x05\x06")):
            return "zip"
        if start.startswith(DICOM_STARTS) and (b"1.2.840.10008." in start or name.endswith(".dcm")):
            return "dicom"
        if start.startswith(b"\x1f\x8b"):
            start = zlib.decompressobj(16 + zlib.MAX_WBITS).decompress(start + opened.read(4096), 1024)
    if start[344:348] == b"n+1\0" or start[4:8] == b"n+2\0":
        return "nifti"
    if name.endswith(IMAGE_SUFFIXES):
        raise FileError(file, "its content is not what its extension says" if file.size else "the file is empty")
    return "table" if name.endswith(TABLE_SUFFIXES) else "other"
