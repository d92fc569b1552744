"""Sorts the files under a path by their content, and forms the images among them into stacks."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from gazemark.platform.errors import InputError
from gazemark.platform.progress import Progress, no_progress
from gazemark.studies import limits
from gazemark.studies.sources.files import (
    DAMAGED_ZIP,
    FileError,
    NotAnImageError,
    Shelf,
    SourceFile,
    files_under,
    zip_members,
)
from gazemark.studies.sources.filestack import FileStack
from gazemark.studies.sources.kinds import Kind, advice_on, kind_of

if TYPE_CHECKING:
    from gazemark.studies.sources.dicom.frames import Frame

DICOMDIR = "DICOMDIR"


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
    """Never fails for one bad file: that is listed in `failed`. A DICOMDIR stands for the folder that it is in."""
    found = Scan(Shelf())
    frames: dict[tuple[str, str, str], Frame] = {}
    outer = files_under(path.parent if path.name.upper() == DICOMDIR and path.is_file() else path, found.shelf)
    outer_discs = _discs(outer)
    for position, file in enumerate(outer):
        try:
            kind = kind_of(file)
            members = zip_members(file) if kind == "zip" else [file]
        except FileError as error:
            found.files.append(file)
            found.failed.append(error)
            continue
        found.files += members
        if len(found.files) > limits.FILES:
            raise InputError(f"{path}: it holds more than {limits.FILES:,} files. Import it in parts.")
        discs = outer_discs + _discs(members)
        for entry, member in enumerate(members):
            progress((position + entry / len(members)) / len(outer), "Reading headers")
            try:
                _read(member, kind if member is file else kind_of(member), member.name.startswith(discs), found, frames)
            except NotAnImageError as reason:
                found.skipped[member] = str(reason)
            except FileError as error:
                found.failed.append(error)
    if frames:
        from gazemark.studies.sources.dicom.series import form_stacks

        found.stacks[:0] = form_stacks(frames.values())
    return found


def _discs(files: list[SourceFile]) -> tuple[str, ...]:
    """How the names begin of the files that are on a disc with a DICOMDIR."""
    return tuple(file.name[: -len(DICOMDIR)] for file in files if file.name.rpartition("/")[2].upper() == DICOMDIR)


def _read(
    file: SourceFile, kind: Kind, on_disc: bool, found: Scan, frames: "dict[tuple[str, str, str], Frame]"
) -> None:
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
    elif kind == "zip":
        is_named = file.name.lower().endswith(".zip")
        raise FileError(file, DAMAGED_ZIP if is_named else "a zip within a zip needs the extension .zip")
    else:
        raise NotAnImageError(advice_on(file) or "not DICOM, NIfTI, PNG or JPEG")
