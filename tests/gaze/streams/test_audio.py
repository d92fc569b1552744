import numpy as np
import pytest

from gazemark.gaze.services import import_recording, open_audio
from gazemark.gaze.streams.codec import to_pcm
from gazemark.platform.audio import decode
from tests.gaze.recordings import AUDIO_START, sweep, write_recording


def heard(audio, *stretch):
    return np.concatenate([np.empty(0, np.float32), *audio.blocks(*stretch)])


@pytest.mark.parametrize(("name", "kept_as"), [("a.wav", ".flac"), ("a.mp3", ".flac"), ("a.ogg", ".ogg")])
def test_any_stretch_equals_that_stretch_of_the_file(project, tmp_path, name, kept_as):
    folder = write_recording(tmp_path / "in", name, seconds=45)
    audio = open_audio(import_recording(project, folder)[0])
    whole = np.concatenate(list(decode(folder / name)))
    assert (audio.suffix, audio.start) == (kept_as, AUDIO_START)
    assert audio.end - audio.start == pytest.approx(45, abs=0.05)
    for first in (0, 159_990, 690_001):
        stretch = heard(audio, AUDIO_START + first / 16000, AUDIO_START + (first + 8000) / 16000)
        # A shift by one sample would differ by 0.02 or more.
        np.testing.assert_allclose(stretch[:7900], whole[first : first + 7900], atol=0.01)
        assert len(stretch) == 8000


def test_there_is_silence_before_the_audio_and_nothing_after_it(project, tmp_path):
    audio = open_audio(import_recording(project, write_recording(tmp_path / "in"))[0])
    np.testing.assert_array_equal(to_pcm(heard(audio, AUDIO_START - 2, 99)), np.append(np.zeros(32000), sweep(12)))
    assert len(heard(audio, AUDIO_START - 2, AUDIO_START - 1)) == 16000
    assert len(heard(audio, 50, 60)) == 0


def test_a_late_stretch_of_a_long_dictation_reads_few_of_its_chunks(
    project, tmp_path, shared_data, django_assert_max_num_queries
):
    folder = write_recording(tmp_path / "in", "a.ogg")
    (folder / "a.ogg").write_bytes((shared_data / "recordings/scripted/dictation.ogg").read_bytes())
    reading, _ = import_recording(project, folder)
    assert reading.streams.get(kind="ogg").chunks.count() > 20
    with django_assert_max_num_queries(12):
        stretch = heard(open_audio(reading), 79 * 60, 79 * 60 + 8)
    expected = next(decode(folder / "a.ogg", 79 * 60 - AUDIO_START))
    np.testing.assert_array_equal(stretch, expected[: 8 * 16000])
    assert np.abs(stretch).max() > 0.1
