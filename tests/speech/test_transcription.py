"""With the real Whisper."""

import csv
import subprocess
import sys
from itertools import pairwise
from statistics import median

import numpy as np
import pytest
from click.testing import CliRunner

from benchmarks.speech_people import real_voices
from gazemark.cli import main
from gazemark.platform.audio import SAMPLE_RATE
from gazemark.speech.mentions import find_mentions
from gazemark.speech.spelling import pieces
from gazemark.speech.transcription import SpeechOptions, transcribe, transcribe_blocks
from tests.speech import sounds


def test_the_command_writes_the_words_of_a_stereo_mp3_without_loading_torch(tmp_path):
    audio = sounds.write(tmp_path / "a.mp3", sounds.dictation(), "libmp3lame", 44_100, "stereo")
    script = "import sys; from gazemark.cli import main; main(standalone_mode=False); assert 'torch' not in sys.modules"
    subprocess.run([sys.executable, "-c", script, "transcribe", audio, "--out", tmp_path / "new/words.csv"], check=True)
    with (tmp_path / "new/words.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert list(rows[0]) == ["word", "start", "end", "probability"]
    assert [row["word"] for row in rows[-4:]] == ["There", "is", "no", "hemorrhage."]
    assert float(rows[-4]["start"]) == pytest.approx(41.55, abs=0.1)
    assert all(float(a["start"]) < float(a["end"]) <= float(b["start"]) for a, b in pairwise(rows))


@pytest.mark.parametrize("engine", ["faster-whisper", "openai-whisper"])
def test_both_engines_hear_and_time_the_chest_reading(shared_data, engine):
    told = []
    audio = shared_data / "recordings/chest/dictation.ogg"
    result = transcribe(audio, SpeechOptions(engine), lambda fraction, _: told.append(fraction))
    seen, denied = find_mentions(result.words)
    assert (seen.finding, seen.negated, seen.side, seen.location) == ("nodule", False, "left", "lower lobe")
    assert (denied.finding, denied.negated) == ("nodule", True)
    assert seen.keyword.start == pytest.approx(30.75, abs=0.1)
    assert result.engine.startswith(engine)
    assert told == sorted(told)


def test_a_real_voice_is_heard_and_timed(shared_data):
    audio, truth = next(iter(real_voices().items()))
    words = transcribe(audio).words[2:]
    assert [pieces(word.text) for word in words] == [pieces(word.text) for word in truth[2:]]
    assert median(abs(word.start - true.start) for word, true in zip(words, truth[2:], strict=True)) < 0.08


def test_silence_noise_and_coughs_give_no_words_despite_the_prompt():
    coughs = [part for seed in range(8) for part in (sounds.cough(seed), sounds.silence(seed % 2))]
    blocks = [sounds.silence(40), sounds.hiss(10, 0.2), sounds.hum(10), sounds.typing(10), *coughs]
    assert SpeechOptions().prompt
    assert transcribe_blocks(blocks, SpeechOptions()).words == ()


def test_words_stay_out_of_a_long_pause_with_a_cough_in_it():
    before = np.concatenate([sounds.sentence(1), sounds.silence(50), sounds.cough(3), sounds.silence(1.5)])
    words = transcribe_blocks([before, sounds.sentence(5)], SpeechOptions()).words
    assert words[-5].end < 4.4
    assert words[-4].text == "There"
    assert words[-4].start == pytest.approx(len(before) / SAMPLE_RATE + 0.05, abs=0.1)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.wav"], "missing.wav: there is no such audio file"),
        ([__file__], "test_transcription.py: this cannot be read as audio"),
        ([sounds.DICTATION, "--model", "huge"], "huge: no such speech model"),
        ([sounds.DICTATION, "--language", "english"], "no language 'english'"),
        ([sounds.DICTATION, "--language", "de", "--model", "base.en"], "knows only English"),
        ([sounds.DICTATION, "--vocabulary", "knee"], "knee: no such vocabulary file or preset"),
    ],
)
def test_a_mistake_is_named_and_leaves_the_output_alone(tmp_path, arguments, message):
    (tmp_path / "words.csv").write_text("earlier work")
    result = CliRunner().invoke(main, ["transcribe", *map(str, arguments), "--out", str(tmp_path / "words.csv")])
    assert result.exit_code == 1
    assert message in result.output
    assert (tmp_path / "words.csv").read_text() == "earlier work"
