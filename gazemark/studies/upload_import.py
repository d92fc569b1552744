"""A worker's side of an upload: lays its files out in a folder, imports them, and keeps their names to itself."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from django.db import transaction

from gazemark.platform.errors import InputError
from gazemark.platform.progress import Progress, no_progress
from gazemark.studies import dicomweb, uploads
from gazemark.studies.batch import import_files
from gazemark.studies.models import Outcome, ReportLine, Upload
from gazemark.studies.privacy.messages import without_names
from gazemark.studies.sources.files import (
    DAMAGED_ZIP,
    FileError,
    Shelf,
    SourceFile,
    files_under,
    is_clutter,
    zip_members,
)

RECORDING = "recording.json"


@contextmanager
def staged_folder(upload: Upload, progress: Progress = no_progress) -> Iterator[Path]:
    """The upload's files, until the block ends. An InputError leaves it with each file named by its position."""
    folder, items = uploads.local_folder(upload.id), uploads.items_of(upload)
    # An attempt that was killed may have left both behind.
    shutil.rmtree(folder, ignore_errors=True)
    upload.report.all().delete()
    folder.mkdir(mode=0o700, parents=True)
    names = {item.path: f"file {position}" for position, item in enumerate(items, 1)}
    try:
        if upload.archive:
            _pull(upload, items, folder, progress)
        else:
            _assemble(upload, items, folder, progress)
            names |= _unzip_recording(folder) if len(items) == 1 else {}
        yield folder
    except InputError as error:
        raise InputError(without_names(str(error), folder, names)) from None
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def import_upload(upload: Upload, folder: Path, progress: Progress = no_progress) -> dict[str, int]:
    """Imports the staged folder as studies, and saves the report. Fails if nothing in it could be used."""
    report = import_files(upload.project, folder, progress)
    positions = {item.path: position for position, item in enumerate(uploads.items_of(upload))}

    def place(source: SourceFile) -> ReportLine:
        if upload.archive:
            position, entry = map(int, source.name.split("/"))
            return ReportLine(upload=upload, position=position, entry=entry)
        return ReportLine(upload=upload, position=positions[(source.archive or source).name], entry=source.entry)

    rows = []
    for source, outcome, message, series in report.lines:
        rows.append(row := place(source))
        row.outcome, row.message, row.series = outcome, message[:500], series
    rows.sort(key=lambda row: (row.position, row.entry or 0))
    counts = report.counts
    counts[Outcome.FAILED] += upload.report.count()
    with transaction.atomic():
        ReportLine.objects.bulk_create(rows, batch_size=2000)
        Upload.objects.filter(pk=upload.pk).update(counts=counts)
    if report.brought_nothing:
        first = next((row for row in rows if row.outcome == Outcome.FAILED), rows[0] if len(rows) == 1 else None)
        cause = f"File {first.position + 1}: {first.message}" if first else "It has no DICOM, NIfTI, PNG or JPEG images"
        raise InputError(f"Nothing was imported. {cause}.")
    return counts


def _pull(upload: Upload, items: Sequence[uploads.Item], folder: Path, progress: Progress) -> None:
    archive = dicomweb.archive_named(upload.archive, upload.project_id)
    for position, cause in dicomweb.pull(archive, [item.path for item in items], folder, progress).items():
        upload.report.create(position=position, outcome=Outcome.FAILED, message=cause)


def _assemble(upload: Upload, items: Sequence[uploads.Item], folder: Path, progress: Progress) -> None:
    if shutil.disk_usage(folder).free < upload.size:
        raise InputError("The server has too little disk space left for this upload.")
    chunks, rest, done = uploads.chunks_of(upload), memoryview(b""), 0
    for path, size in items:
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        with (folder / path).open("xb") as file:
            while file.tell() < size:
                if not rest:
                    progress(done / upload.size, "Collecting the files")
                    rest = memoryview(next(chunks))
                    done += len(rest)
                rest = rest[file.write(rest[: size - file.tell()]) :]


def _unzip_recording(folder: Path) -> dict[str, str]:
    """Replaces a zipped recording folder by its files, and says what to call each in a message."""
    shelf = Shelf()
    (archive,) = files_under(folder, shelf)
    try:
        members = [member for member in zip_members(archive, nested=False) if not is_clutter(member.name)]
        if not any(member.name.rpartition("/")[2] == RECORDING for member in members):
            return {}
        names = {member.name.removeprefix(f"{archive.name}/"): member for member in members}
        for name, member in names.items():
            with archive.reading(DAMAGED_ZIP), member.open() as packed:
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                with (folder / name).open("xb") as file:
                    shutil.copyfileobj(packed, file)
    except FileError:
        # The import itself reports a file that is no zip, or a bad one.
        if len(files_under(folder, shelf)) == 1:
            return {}
        raise
    finally:
        shelf.close()
    Path(archive.location).unlink()
    return {name: f"file {(member.entry or 0) + 1} of the zip" for name, member in names.items()}
