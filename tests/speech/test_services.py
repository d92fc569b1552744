"""With the real Whisper, on audio that arrives as it does from the reading room."""

import pytest

from gazemark.gaze.models import Reading, Stream
from gazemark.gaze.streams.codec import encode_sound, to_pcm
from gazemark.platform.audio import SAMPLE_RATE
from gazemark.speech import services
from gazemark.speech.engines.faster import WhisperEngine
from gazemark.speech.models import SpeechSettings, Transcript
from gazemark.speech.words import text_of
from tests.speech.sounds import dictation

AUDIO_START = 100


@pytest.fixture
def reading(project):
    fields = {
        "kind": "live",
        "status": "recording",
        "has_audio": True,
        "start": AUDIO_START,
        "audio_start": AUDIO_START,
    }
    return Reading.objects.create(project=project, name="Head", duration=45, **fields)


@pytest.fixture
def listened(monkeypatch):
    """Seconds of each window that reaches the engine."""
    seconds, hear = [], WhisperEngine.hear

    def counting(engine, windows, *arguments):
        seconds.extend(len(window) / SAMPLE_RATE for window in windows)
        return hear(engine, windows, *arguments)

    monkeypatch.setattr(WhisperEngine, "hear", counting)
    return seconds


def arrive(reading, seconds, end=False):
    stream, _ = Stream.objects.get_or_create(reading=reading, name="microphone", kind=Stream.Kind.SOUND)
    for second in seconds:
        sound = encode_sound(to_pcm(dictation()[second * SAMPLE_RATE :][:SAMPLE_RATE]))
        stream.chunks.create(number=second, start=AUDIO_START + second, end=AUDIO_START + second + 1, data=sound)
    if end:
        reading.status = Reading.Status.ENDED
    return services.transcribe_reading(reading)


def test_a_live_reading_is_heard_once_utterance_by_utterance(reading, listened):
    assert services.transcribe_reading(reading) is None
    assert arrive(reading, range(13)).heard[-1].text == "brain."
    assert arrive(reading, []).complete is False
    assert arrive(reading, range(13, 43), end=True).complete
    services.transcribe_reading(reading)
    assert len(listened) == 2
    assert sum(listened) < 20
    mentions = services.mentions_of(reading)
    assert [mention.finding for mention in mentions] == ["mass", "mass", "mass", "lesion", "hemorrhage"]
    assert mentions[0].sentence[0].start == pytest.approx(AUDIO_START + 11.55, abs=0.1)


def test_audio_that_comes_late_is_heard_too(reading):
    assert "mass" not in text_of(arrive(reading, [*range(11), *range(19, 22)], end=True).heard)
    assert text_of(arrive(reading, range(11, 19)).heard).count("mass") == 2


def test_hearing_again_with_new_settings_keeps_a_correction(reading, client_for, listened):
    heard = arrive(reading, range(15), end=True).heard
    [mass] = [word for word in heard if word.text == "mass"]
    services.correct(reading, client_for("reviewer").user, start=mass.start, end=mass.end, was="mass", text="abscess")
    vocabulary = {"findings": [{"name": "abscess", "synonyms": [], "code": ""}], "ignored": [], "example": ""}
    settings = services.change_settings(reading.project, revision=0, vocabulary=vocabulary)
    assert Transcript.objects.outdated(settings).count() == 1
    transcript = services.transcribe_reading(reading)
    assert len(listened) == 2
    assert "mass" in text_of(transcript.heard)
    assert "enhancing abscess in the right" in text_of(services.words_of(transcript))
    assert not Transcript.objects.outdated(SpeechSettings.objects.of(reading.project))
