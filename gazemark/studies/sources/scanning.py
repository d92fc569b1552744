"""Sorts the files under a path by their content, and forms the images among them into stacks."""

import zlib
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from gazemark.platform.errors import InputError
from gazemark.platform.progress import Progress, no_progress
from gazemark.studies import limits
from gazemark.studies.sources.files import (
    FileError,
    NotAnImageError,
    Shelf,
    SourceFile,
    files_under,
    is_clutter,
    zip_members,
)
from gazemark.studies.sources.filestack import FileStack

if TYPE_CHECKING:
    from gazemark.studies.sources.dicom.frames import Frame

IMAGE_SUFFIXES = (".dcm", ".dicom", ".ima", ".nii", ".nii.gz", ".png", ".jpg", ".jpeg", ".zip")
TABLE_SUFFIXES = (".csv", ".tsv")
OFFICE_SUFFIXES = (".docx", ".xlsx", ".pptx", ".odt", ".ods", ".jar", ".npz")
"""Zips inside, but nobody's images."""
DICOM_STARTS = (b"DICM", b"\x02\x00\x00\x00", b"\x02\x00\x01\x00", b"\x02\x00\x02\x00", b"\x08\x00", b"\x00\x08\x00")
"""Of files without the preamble."""


@dataclass
class Scan:
    """What was found under a path. Pixels have not been read yet."""

    shelf: Shelf
    files: list[SourceFile] = field(default_factory=list)
    """Every file, with each readable zip replaced by what it holds."""
    stacks: list[FileStack] = field(default_factory=list)
    tables: list[SourceFile] = field(default_factory=list)
    failed: list[FileError] = field(default_factory=list)
    skipped: dict[SourceFile, str] = field(default_factory=dict)
    """Files that are not images, with what they are."""
    copies: dict[SourceFile, SourceFile] = field(default_factory=dict)
    """DICOM files that repeat an earlier one, with that one."""


def scan(path: Path, progress: Progress = no_progress) -> Scan:
    """Never fails for one bad file: that is listed in `failed`."""
    found = Scan(Shelf())
    frames: dict[tuple[str, str, str], Frame] = {}
    outer = files_under(path, found.shelf)
    discs = tuple(file.name[:-8] for file in outer if _is_dicomdir(file))
    for position, file in enumerate(outer):
        try:
            kind = _kind(file)
            members = zip_members(file) if kind == "zip" else [file]
        except FileError as error:
            found.files.append(file)
            found.failed.append(error)
            continue
        found.files += members
        if len(found.files) > limits.FILES:
            raise InputError(f"{path}: it holds more than {limits.FILES:,} files. Import it in parts.")
        near = (*discs, *(member.name[:-8] for member in members if _is_dicomdir(member)))
        for entry, member in enumerate(members):
            progress((position + entry / len(members)) / len(outer), "Reading headers")
            try:
                _read(member, kind if member is file else _kind(member), member.name.startswith(near), found, frames)
            except NotAnImageError as reason:
                found.skipped[member] = str(reason)
            except FileError as error:
                found.failed.append(error)
    if frames:
        from gazemark.studies.sources.dicom.series import form_stacks

        found.stacks[:0] = form_stacks(frames.values())
    return found


def _is_dicomdir(file: SourceFile) -> bool:
    return file.name.rpartition("/")[2].upper() == "DICOMDIR"


def _kind(file: SourceFile) -> str:
    name = file.name.lower()
    if is_clutter(file.name) or name.endswith(OFFICE_SUFFIXES):
        return ""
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
    return "table" if name.endswith(TABLE_SUFFIXES) else ""


def _read(file: SourceFile, kind: str, on_disc: bool, found: Scan, frames: "dict[tuple[str, str, str], Frame]") -> None:
    """Each reader is imported when first needed: together they take longer to load than a picture does."""
    if kind == "dicom":
        from gazemark.studies.sources.dicom.frames import read_frames

        for frame in read_frames(file):
            first = frames.setdefault((frame.facts.patient, frame.facts.series_uid, frame.identity), frame)
            if first is not frame:
                found.copies[file] = first.source
    elif kind == "nifti":
        from gazemark.studies.sources.nifti import read_nifti

        found.stacks += read_nifti(file)
    elif kind == "picture":
        from gazemark.studies.sources.pictures import read_picture

        if on_disc:
            raise NotAnImageError("a preview or icon on a DICOM disc")
        found.stacks += read_picture(file)
    elif kind == "table":
        found.tables.append(file)
    else:
        raise NotAnImageError("not DICOM, NIfTI, PNG or JPEG")
