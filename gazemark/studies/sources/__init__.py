"""Images as they come in: DICOM, NIfTI, PNG and JPEG, in files, folders and zips. Nothing here needs a database."""

from pathlib import Path

from gazemark.platform.errors import InputError
from gazemark.studies.sources.filestack import FileStack
from gazemark.studies.sources.scanning import Scan, scan

__all__ = ["FileStack", "Scan", "open_images", "require_images", "scan"]


def open_images(path: Path) -> list[FileStack]:
    """The stacks of a picture, a NIfTI or DICOM file, or a folder or zip. Pixels are read when asked for.

    A damaged image file is an error, since leaving it out would renumber the slices. Stray files are passed over,
    and so are pictures and masks that lie among DICOM images.
    """
    found = scan(path)
    if found.failed:
        raise found.failed[0]
    require_images(path, found)
    return [stack for stack in found.stacks if stack.format == "dicom" and stack.modality != "SEG"] or found.stacks


def require_images(path: Path, found: Scan) -> None:
    if found.stacks:
        return
    if found.failed:
        raise found.failed[0]
    if len(found.files) == len(found.skipped) == 1 and not path.is_dir():
        raise InputError(f"{path}: {found.skipped[found.files[0]]}")
    raise InputError(f"{path}: no DICOM, NIfTI, PNG or JPEG images were found in it")
