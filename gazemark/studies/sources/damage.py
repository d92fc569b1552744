"""Finds the damage that shows only when pixels are decoded."""

from collections.abc import Iterable

from gazemark.studies.sources.files import FileError, SourceFile
from gazemark.studies.sources.filestack import FileStack, Slice


def unreadable(slices: Iterable[Slice]) -> dict[SourceFile, FileError]:
    errors: dict[SourceFile, FileError] = {}
    for image in slices:
        try:
            if image.source not in errors:
                image.read()
        except FileError as error:
            errors[image.source] = error
    return errors


def cut_short(stacks: Iterable[FileStack]) -> dict[SourceFile, FileError]:
    """Tries the last slice of each compressed file. The size of any other has been checked against its header."""
    slices = sorted((image for stack in stacks for image in stack.slices if image.compressed), key=lambda i: i.index)
    return unreadable({image.source: image for image in slices}.values())


def without_files(stack: FileStack, lost: Iterable[SourceFile]) -> FileStack | None:
    """The stack less the slices of those files, if any are left. They keep their true positions."""
    kept = set(stack.sources).difference(lost)
    if len(kept) in (0, len(stack.sources)):
        return stack if kept else None
    from gazemark.studies.sources.dicom.series import with_only

    return with_only(stack, kept)
