"""Imports whatever lies under a path. A bad file costs only itself."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from gazemark.platform.errors import InputError
from gazemark.platform.models import Project
from gazemark.platform.progress import Progress, no_progress, portion
from gazemark.studies.importing import Hints, Staging, staging
from gazemark.studies.models import Outcome, Series, Study
from gazemark.studies.queries import where_in
from gazemark.studies.report import Report
from gazemark.studies.sidecars import Sidecars
from gazemark.studies.sources import FileStack, Scan, scan
from gazemark.studies.sources.damage import unreadable, without_files
from gazemark.studies.sources.files import FileError

SLICES_PER_COMMIT = 1000
"""Studies appear as they are done, and the database is never locked for long."""


def import_path(project: Project, path: Path, progress: Progress = no_progress) -> Report:
    """Raises InputError only if nothing at all could be used."""
    report = import_files(project, path, progress)
    if report.brought_nothing:
        raise InputError(next(iter(report.problems()), f"{path}: no DICOM, NIfTI, PNG or JPEG images were found in it"))
    return report


def import_files(project: Project, path: Path, progress: Progress) -> Report:
    found = scan(path, portion(progress, 0, 0.2))
    try:
        report = _first_report(found)
        sidecars = Sidecars(project, found, report)
        stored = _store(project, sidecars.images, sidecars.hints, report, portion(progress, 0.2, 0.92))
        sidecars.apply(stored, portion(progress, 0.92, 1))
    finally:
        found.shelf.close()
    for copy, first in found.copies.items():
        if copy is not first:
            report.record(
                copy, Outcome.DUPLICATE, "a copy of another file in this import", report.by_file[first].series
            )
    studies = where_in(Study.objects.filter(patient=None), "id", (series.study_id for series in stored.values()))
    report.studies_without_patient = sum(1 for _ in studies)
    return report


def _first_report(found: Scan) -> Report:
    report = Report()
    for file in found.files:
        report.record(file, Outcome.SKIPPED, found.skipped.get(file, ""))
    for error in found.failed:
        report.record(error.source, Outcome.FAILED, error.cause)
    return report


def _store(
    project: Project, stacks: Sequence[FileStack], hints: dict[FileStack, Hints], report: Report, progress: Progress
) -> dict[FileStack, Series]:
    total, done = sum(len(stack.slices) for stack in stacks), 0
    stored = {}
    for group in _groups(stacks):
        added = {}
        with staging(project) as staged:
            staged.look_for([stack for stack in group if _is_readable(stack, report)])
            for stack in group:
                step = portion(progress, done / total, (done + len(stack.slices)) / total)
                if (sound := _add(staged, stack, hints.get(stack, Hints()), report, step)) is not None:
                    added[stack] = sound
                done += len(stack.slices)
            staged.commit()
        report.new_studies += staged.new_studies
        for (stack, sound), entry in zip(added.items(), staged.entries, strict=True):
            stored[stack] = series = entry.series
            report.new_series += entry.is_new
            outcome = Outcome.DUPLICATE if not entry.is_new else Outcome.HELD if series.held else Outcome.IMPORTED
            message = series.hold_reason if series.held else report.by_file[sound.sources[0]].message
            for source in sound.sources:
                report.record(source, outcome, message, series)
    return stored


def _groups(stacks: Sequence[FileStack]) -> list[list[FileStack]]:
    """The phases of a series stay together."""
    by_series = defaultdict(list)
    for stack in stacks:
        by_series[stack.series_key].append(stack)
    groups: list[list[FileStack]] = []
    size = SLICES_PER_COMMIT
    for phases in by_series.values():
        if size >= SLICES_PER_COMMIT:
            groups.append([])
            size = 0
        groups[-1] += phases
        size += sum(len(stack.slices) for stack in phases)
    return groups


def _is_readable(stack: FileStack, report: Report) -> bool:
    try:
        return bool(stack.slices[0].identity)
    except FileError as error:
        report.record(error.source, Outcome.FAILED, error.cause)
        return False


def _add(staged: Staging, stack: FileStack, hints: Hints, report: Report, progress: Progress) -> FileStack | None:
    """The stack as it was added: without the slices of DICOM files that prove unreadable."""
    try:
        staged.add(stack, hints, progress, exact=False)
        return stack
    except FileError as error:
        errors = {error.source: error} | unreadable(image for image in stack.slices if image.source is not error.source)
    for source, failure in errors.items():
        report.record(source, Outcome.FAILED, failure.cause)
    rest = without_files(stack, errors)
    return None if rest is None else _add(staged, rest, hints, report, progress)
