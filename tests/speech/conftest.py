import pytest

from gazemark.gaze.models import Reading
from gazemark.speech.models import Transcript, as_rows
from tests.speech.dictating import said


@pytest.fixture
def transcribed(project):
    """`transcribed(text)` is an ended reading in which the engine heard that."""

    def make(text, **fields):
        reading = Reading.objects.create(project=project, name="Head", has_audio=True, duration=60, **fields)
        heard = {"engine": "faster-whisper", "model": "base", "language": "en", "rows": as_rows(said(text, 2))}
        Transcript.objects.create(reading=reading, settled=60, complete=True, **heard)
        return reading

    return make
