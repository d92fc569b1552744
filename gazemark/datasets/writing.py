"""Writes an export's file."""

import shutil
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import polars as pl
from django.conf import settings
from django.utils.module_loading import import_string
from django.utils.text import slugify

from gazemark.datasets.card import data_card
from gazemark.datasets.formats.package import Package
from gazemark.datasets.formats.tables import write_table
from gazemark.datasets.models import DatasetVersion, Export
from gazemark.datasets.omissions import Omissions, Omit
from gazemark.datasets.rows import FRAME_ROWS, label_frames
from gazemark.datasets.selection import Selection
from gazemark.datasets.snapshots import Snapshot, take_snapshot
from gazemark.datasets.splits import Splitter
from gazemark.datasets.versions import check_split, opened, store_once
from gazemark.platform.models import Project
from gazemark.platform.progress import Progress, portion
from gazemark.studies.dicomweb import archive_named
from gazemark.studies.models import pseudonyms_of

WRITERS = {
    "csv": "tables.write_csv_with_images",
    "coco": "coco.write_coco",
    "yolo": "yolo.write_yolo",
    "nifti": "volumes.write_label_maps",
    "nnunet": "volumes.write_nnunet",
    "dicom": "dicom.write_dicom",
    "recordings": "recordings.write_recordings",
}
COMPRESSED_ALREADY = (".png", ".gz", ".ogg")


def write_export(export: Export, progress: Progress) -> None:
    if export.file:
        return
    with _scratch_file() as file, _scratch_file() as listed:
        omissions = Omissions(listed)
        if export.is_table:
            frames = table_frames(export.project, export.version, progress)
            written = write_table(export.format, frames, file, omissions)
        else:
            written = _write_package(export, file, omissions, listed, progress)
        ending = f".{export.format}" if export.is_table else f"-{export.format}.zip"
        results = {"file_name": file_stem(export.version) + ending, "size": file.seek(0, 2), "labels": written}
        store_once(export, {"file": file, "omissions": listed}, omitted=omissions.summary(), **results)


def table_frames(project: Project, version: DatasetVersion | None, progress: Progress) -> Iterator[pl.DataFrame]:
    """The current labels are read straight from the database, and have no split."""
    if version:
        with opened(version) as snapshot:
            yield from snapshot.frames(progress)
        return
    labels, total = Selection().labels(project), 0
    for number, frame in enumerate(label_frames(labels), 1):
        yield frame
        # A small export is done before it would be worth counting its labels.
        if number % 10 == 0:
            total = total or labels.count()
            progress(number * FRAME_ROWS / max(total, 1), f"Wrote {number * FRAME_ROWS:,} labels")


def file_stem(version: DatasetVersion | None) -> str:
    return f"{slugify(version.name)[:60] or 'dataset'}-v{version.number}" if version else "labels"


def _write_package(export: Export, file: IO[bytes], omit: Omit, listed: IO[bytes], progress: Progress) -> int:
    writer: Callable[[Package], int] = import_string(f"gazemark.datasets.formats.{WRITERS[export.format]}")
    with (
        _snapshot(export, portion(progress, 0, 0.1)) as snapshot,
        tempfile.TemporaryDirectory(dir=settings.DATA_DIR) as scratch,
    ):
        written_at = 0.5 if export.archive else 0.9
        package = Package(Path(scratch), export, snapshot, omit, portion(progress, 0.1, written_at))
        written = writer(package)
        if export.archive:
            from gazemark.datasets.formats.dicom import send_folder

            archive = archive_named(export.archive, export.project_id)
            send_folder(archive, package.folder, portion(progress, written_at, 0.9))
        card = data_card(export.version, snapshot.content_hash, snapshot.summary)
        package.path("README.md").write_text(card, encoding="utf-8")
        with package.path("omitted.csv").open("wb") as copy:
            listed.seek(0)
            shutil.copyfileobj(listed, copy)
        _move_into_zip(package.folder, file, portion(progress, 0.9, 1))
    return written


@contextmanager
def _snapshot(export: Export, progress: Progress) -> Iterator[Snapshot]:
    if export.version:
        with opened(export.version) as snapshot:
            yield snapshot
        return
    splitter = Splitter(pseudonyms_of(export.project)) if export.is_split else None
    with _scratch_file() as file:
        snapshot = take_snapshot(file, export.project, Selection(), splitter, progress)
        if export.is_split:
            check_split(snapshot, export.allow_unknown_patients)
        yield snapshot


def _move_into_zip(folder: Path, file: IO[bytes], progress: Progress) -> None:
    """Each file goes once it is in, so the disk never holds the export twice."""
    paths = sorted(folder.rglob("*"))
    with zipfile.ZipFile(file, "w") as archive:
        for number, path in enumerate(paths):
            progress(number / len(paths), "Packing")
            method = zipfile.ZIP_STORED if path.suffix in COMPRESSED_ALREADY else zipfile.ZIP_DEFLATED
            archive.write(path, path.relative_to(folder), method, compresslevel=1)
            if path.is_file():
                path.unlink()


def _scratch_file() -> IO[bytes]:
    return tempfile.TemporaryFile(dir=settings.DATA_DIR)
