"""A stored reading becomes a recording folder again."""

import tempfile
import zipfile
from collections.abc import Sequence
from pathlib import Path
from typing import IO, cast

from django.conf import settings

from gazemark.gaze.folder import ImageSource, write_folder
from gazemark.gaze.models import Reading
from gazemark.gaze.streams.audio import open_audio
from gazemark.gaze.streams.loading import load_recording
from gazemark.platform.errors import InputError
from gazemark.studies.exporting import export_series
from gazemark.studies.models import Series


def export_recording(reading: Reading, folder: Path, with_audio: bool = True) -> None:
    """Write a folder, de-identified images included, that imports as the same reading."""
    recording = load_recording(reading)
    if not recording.views:
        raise InputError("This reading has shown no image yet.")
    (images := folder / "images").mkdir(parents=True)
    sources = [_export_image(series, images) for series in cast(Sequence[Series], recording.stacks)]
    name = None
    if with_audio and (audio := open_audio(reading)):
        name = f"dictation{audio.suffix}"
        with (folder / name).open("wb") as file:
            audio.save(file)
    write_folder(folder, recording, sources, name, reading.audio_start, reading.simulated)


def zipped_recording(reading: Reading) -> IO[bytes]:
    """A temporary file, which goes when it is closed."""
    with tempfile.TemporaryDirectory(dir=settings.DATA_DIR) as scratch:
        export_recording(reading, Path(scratch))
        file = tempfile.TemporaryFile(dir=settings.DATA_DIR)  # noqa: SIM115
        with zipfile.ZipFile(file, "w") as archive:
            for path in sorted(Path(scratch).rglob("*")):
                archive.write(path, path.relative_to(scratch))
    return file


def _export_image(series: Series, images: Path) -> ImageSource:
    name = export_series(series, images).relative_to(images.parent).as_posix()
    return ImageSource(name, patient=str(series.study.patient or ""))
