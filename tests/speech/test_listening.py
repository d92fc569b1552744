"""Whisper's rare faults cannot be called up at will, so an engine that plays them back stands in for it."""

import pytest

from gazemark.platform.audio import SAMPLE_RATE
from gazemark.speech.engines import Hearing
from gazemark.speech.engines.tokens import join_punctuation
from gazemark.speech.listening import Listener
from gazemark.speech.voice import UtteranceFinder
from gazemark.speech.words import Word
from tests.speech.sounds import dictation


class Faulty:
    batch_size, parallel_calls = 2, 2

    def __init__(self, fault, times):
        self.fault, self.times, self.seconds = fault, times, []

    def hear(self, windows, language, prompt):
        hearings = []
        for window in windows:
            self.seconds.append(len(window) / SAMPLE_RATE)
            words = [Word("word", step * 0.3, step * 0.3 + 0.3) for step in range(int(self.seconds[-1] / 0.3))]
            hearings.append(Hearing(self.fault(words) if len(self.seconds) <= self.times else words, 0.0, 512))
        return hearings


def listen(engine):
    return Listener(engine, "en", "").listen(UtteranceFinder().find([dictation()]), lambda time: None)


def stop_early(words):
    return words[: len(words) // 2]


def loop(words):
    return [*words, *[Word("again", words[-1].end, words[-1].end)] * 80]


@pytest.mark.parametrize("fault", [stop_early, loop])
def test_only_the_misheard_utterances_are_heard_again(fault):
    sound, faulty = Faulty(fault, 0), Faulty(fault, 1)
    expected, words = listen(sound), listen(faulty)
    assert len(sound.seconds) == 1
    assert len(faulty.seconds) == 2
    assert faulty.seconds[1] < 0.7 * faulty.seconds[0]
    assert {word.text for word in words} == {"word"}
    assert len(words) == pytest.approx(len(expected), abs=2)


def test_a_loop_that_never_stops_is_dropped_and_the_rest_is_kept():
    words = listen(Faulty(loop, 99))
    assert {word.text for word in words} == {"word"}
    assert 35 < words[-1].end < 41


def test_punctuation_joins_its_word_and_takes_no_time():
    texts = [' "', "A", " 2", ".5", " well", "-defined", ",", " 3", ".", " 5"]
    words = join_punctuation(Word(text, index, index + 1) for index, text in enumerate(texts))
    assert [(word.text, word.start, word.end) for word in words] == [
        ('"A', 1, 2),
        ("2.5", 2, 4),
        ("well-defined,", 4, 6),
        ("3.", 7, 8),
        ("5", 9, 10),
    ]
