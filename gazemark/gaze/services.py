"""Readings come in from recording folders, and are loaded for processing."""

import tempfile
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import cast
from uuid import UUID

from django.conf import settings
from django.db import transaction

from gazemark.gaze.folder import RecordingFolder, read_folder
from gazemark.gaze.models import Reading
from gazemark.gaze.quality import quality_report
from gazemark.gaze.recording import Recording
from gazemark.gaze.streams.audio import open_audio
from gazemark.gaze.streams.loading import calibration_errors, load_recording
from gazemark.gaze.streams.packing import Package
from gazemark.platform.audio import duration
from gazemark.platform.errors import InputError
from gazemark.platform.models import Project, User
from gazemark.platform.progress import Progress, no_progress, portion
from gazemark.studies.importing import stage_stacks
from gazemark.studies.lookup import named_series
from gazemark.studies.models import Series
from gazemark.studies.sources import FileStack

__all__ = ["import_recording", "load_recording", "name_reader", "open_audio", "store_quality"]

LONGEST_HOURS = 24
LATEST_TIME = 2.0**33
"""Beyond this a float no longer holds microseconds."""


def import_recording(
    project: Project,
    folder: Path,
    *,
    user: User | None = None,
    confined: Path | None = None,
    progress: Progress = no_progress,
) -> tuple[Reading, bool]:
    """The reading, and whether it is new. It is stored whole or not at all. No file outside `confined` is opened."""
    progress(0, "Reading the recording")
    source = read_folder(
        folder, audio_duration=duration, within=confined, find_study=lambda name: named_series(project, name)
    )
    stacks = source.recording.stacks
    files = [index for index, image in enumerate(source.images) if image.path]
    with tempfile.TemporaryFile(dir=settings.DATA_DIR) as scratch:
        package = Package(scratch)
        _check_clock(folder, source)
        for screen, track in enumerate(source.recording.tracks):
            package.add_track(track, screen)
        if source.audio:
            package.add_audio(source.audio, source.audio_start, portion(progress, 0.1, 0.3))
        new_stacks, patients = [cast(FileStack, stacks[i]) for i in files], [source.images[i].patient for i in files]
        with stage_stacks(project, new_stacks, patients, portion(progress, 0.3, 0.95)) as staged, transaction.atomic():
            # Imports take turns from here on, so the second of two finds the first one's reading.
            stored = dict(zip(files, staged.commit(), strict=True))
            series = [stored.get(index) or cast(Series, stack) for index, stack in enumerate(stacks)]
            package.add_views(source.recording.views, [str(one.pk) for one in series])
            if known := project.readings.filter(fingerprint=package.fingerprint).first():
                return known, False
            return _store(project, user, source, series, package), True


def name_reader(reading: Reading, reader: UUID | None) -> None:
    if reading.kind == Reading.Kind.LIVE:
        raise InputError("A live reading keeps the reader who made it.")
    if reader and not reading.project.memberships.filter(user=reader).exists():
        raise InputError("The reader must be a member of the project.")
    reading.reader_id = reader
    reading.save(update_fields=["reader"])


def store_quality(reading: Reading, recording: Recording) -> None:
    """Where a screen had no drift check, its error is that of its calibration."""
    calibrated = calibration_errors(reading)
    reading.quality = []
    for index, track in enumerate(recording.tracks):
        report = asdict(quality_report(track, [view for view in recording.views if view.track == index]))
        reading.quality.append(report | calibrated.get(index, {}) if report["error_mm"] is None else report)
    reading.save(update_fields=["quality"])


def _check_clock(folder: Path, source: RecordingFolder) -> None:
    times = [time for view in source.recording.views for time in (view.start, view.end)]
    times += [time for track in source.recording.tracks if len(track.samples) for time in track.samples.time[[0, -1]]]
    if max(times) - min(times) > LONGEST_HOURS * 3600 or max(map(abs, times)) > LATEST_TIME:
        raise InputError(
            f"{folder}: its times run from {min(times):g} to {max(times):g} s, and a reading may last "
            f"{LONGEST_HOURS} hours. Check that the gaze and the displays are in seconds."
        )


def _store(
    project: Project, user: User | None, source: RecordingFolder, series: Sequence[Series], package: Package
) -> Reading:
    start, end = package.span
    studies = {one.study_id for one in series}
    reading = Reading.objects.create(
        project=project,
        imported_by=user,
        name=str(series[0].study)[:200] if len(studies) == 1 else f"{len(studies):,} studies",
        gaze_source=source.recording.tracks[0].source,
        simulated=source.simulated,
        start=start,
        duration=end - start,
        has_audio=source.audio is not None,
        audio_start=source.audio_start,
        fingerprint=package.fingerprint,
    )
    reading.series.add(*series)
    package.store(reading)
    return reading
