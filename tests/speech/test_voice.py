import numpy as np
import pytest

from gazemark.demo import story
from gazemark.platform.audio import SAMPLE_RATE, decode
from gazemark.speech.voice import UtteranceFinder
from gazemark.speech.windows import CAPACITY_SECONDS, Window, pack
from gazemark.speech.words import Word
from tests.speech.sounds import dictation, hiss, sentence, silence


def edges(utterances):
    return [(round(utterance.start, 3), len(utterance.samples)) for utterance in utterances]


@pytest.mark.parametrize("gain", [1, 0.02])
def test_each_sentence_is_an_utterance_however_quiet_the_microphone(gain):
    utterances = list(UtteranceFinder(100).find([dictation() * np.float32(gain)]))
    onsets = [utterance.sounds[0, 0] - 100 for utterance in utterances]
    assert onsets == pytest.approx([start for start, _ in story.DICTATION], abs=0.15)


@pytest.mark.parametrize("size", [300, 7001, 160_000])
def test_the_size_of_the_blocks_does_not_matter(size):
    sound = dictation()[: 20 * SAMPLE_RATE]
    blocks = np.split(sound, range(size, len(sound), size))
    assert edges(UtteranceFinder().find(blocks)) == edges(UtteranceFinder().find([sound]))


def test_an_utterance_that_is_still_being_spoken_waits():
    finder = UtteranceFinder()
    assert len(list(finder.find([dictation()[: 13 * SAMPLE_RATE]], ended=False))) == 1
    assert 11 < finder.settled < story.DICTATION[1][0] + 0.05


def test_speech_without_a_pause_is_cut_to_fit_a_window_and_nothing_is_lost(shared_data):
    [phrase] = UtteranceFinder().find(decode(next((shared_data / "speech/librivox").glob("*0930.wav"))))
    first, last = ((phrase.sounds[[0, -1], [0, 1]] - phrase.start) * SAMPLE_RATE).astype(int)
    endless = np.tile(phrase.samples[first : last - 1600], 25)
    utterances = list(UtteranceFinder().find([endless]))
    assert all(utterance.seconds < CAPACITY_SECONDS for utterance in utterances)
    assert 2 < len(utterances) < 8
    assert sum(len(utterance.samples) for utterance in utterances) > len(endless) - 512


def test_windows_are_full_and_hold_every_utterance_once():
    utterances = list(UtteranceFinder().find([dictation()] * 4))
    windows = list(pack(utterances))
    assert [utterance for window in windows for utterance in window.utterances] == utterances
    assert all(25 < len(window.samples()) / SAMPLE_RATE <= CAPACITY_SECONDS for window in windows[:-1])


def test_a_word_that_whisper_stretches_over_a_pause_stays_out_of_it():
    sound = np.concatenate([sentence(1), silence(60), sentence(5)])
    first, second = UtteranceFinder().find([sound + hiss(len(sound) / SAMPLE_RATE, 0.002)])
    [_, [word]] = Window((first, second)).place([Word("There", first.seconds - 0.9, first.seconds + 0.35)])
    assert word.start == pytest.approx(64.45, abs=0.1)
