"""The readings that the labels came from, as recording folders."""

from collections import defaultdict
from dataclasses import replace

from gazemark.datasets.formats.package import Package
from gazemark.datasets.omissions import Reason, omit_withheld
from gazemark.gaze.exporting import export_recording
from gazemark.gaze.models import Reading
from gazemark.speech.models import Transcript
from gazemark.speech.services import words_of
from gazemark.speech.word_files import write_words


def write_recordings(package: Package) -> int:
    wanted = {row.reading for row in package.snapshot.rows() if row.included}
    # Exporting a version means its readings. Without one it means them all, whether they gave labels or not.
    readings = [
        reading
        for reading in package.export.project.readings.order_by("created_at")
        if reading.has_ended and (package.export.version is None or str(reading.pk) in wanted)
    ]
    reasons: dict[str | None, Reason | None] = defaultdict(lambda: Reason.NO_READING)
    for number, reading in enumerate(readings):
        package.progress(number / len(readings), f"Writing reading {number + 1:,} of {len(readings):,}")
        if reading.series.filter(held=True).exists():
            reasons[str(reading.pk)] = Reason.READING_HELD
        elif reading.series.exists():
            reasons[str(reading.pk)] = None
            _write_reading(package, reading)
    written = 0
    for row in package.snapshot.rows():
        omit_withheld([row], package.omit)
        if row.included and (reason := reasons[row.reading]):
            package.omit(row, reason)
        else:
            written += row.included
    return written


def _write_reading(package: Package, reading: Reading) -> None:
    folder = package.folder / "recordings" / str(reading.pk)
    export_recording(reading, folder, with_audio=package.export.voice)
    if package.export.voice and (transcript := Transcript.objects.filter(reading=reading).first()):
        start = reading.audio_start
        on_audio_clock = (
            replace(word, start=word.start - start, end=word.end - start) for word in words_of(transcript)
        )
        write_words(on_audio_clock, folder / "words.csv")
