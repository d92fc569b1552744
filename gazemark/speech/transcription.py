"""Speech to timed words: the same code for a file and for a reading that is still being recorded."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from gazemark.platform.audio import AudioSource, Samples, decode, duration
from gazemark.platform.errors import InputError
from gazemark.platform.progress import Progress, no_progress, portion
from gazemark.speech.engines import load_engine
from gazemark.speech.listening import Listener
from gazemark.speech.vocabulary import DEFAULT, Vocabulary
from gazemark.speech.voice import UtteranceFinder
from gazemark.speech.words import Word

LOADING_SHARE = 0.1


@dataclass(frozen=True)
class SpeechOptions:
    engine: str = "faster-whisper"
    model: str = "base"
    """One of `weights.MODELS`, or a folder."""
    language: str = "en"
    vocabulary: Vocabulary = DEFAULT

    @property
    def prompt(self) -> str:
        return self.vocabulary.prompt(english=self.language == "en")


@dataclass(frozen=True)
class Transcription:
    words: tuple[Word, ...]
    """On the audio's clock."""
    engine: str
    """With its version."""
    model: str
    settled: float = 0.0
    """Where to go on from when more audio has come."""


def transcribe(
    audio: AudioSource,
    options: SpeechOptions = SpeechOptions(),
    progress: Progress = no_progress,
) -> Transcription:
    return transcribe_blocks(decode(audio), options, progress, seconds=duration(audio))


def transcribe_blocks(
    blocks: Iterable[Samples],
    options: SpeechOptions,
    progress: Progress = no_progress,
    *,
    start: float = 0.0,
    seconds: float = 0.0,
    ended: bool = True,
) -> Transcription:
    """Transcribes about `seconds` of audio that begin at `start`. Unless it has `ended`, an open utterance waits."""
    check_language(options.language, options.model)
    engine = load_engine(options.engine, options.model, portion(progress, 0, LOADING_SHARE))
    furthest = 0.0

    def reached(time: float) -> None:
        nonlocal furthest
        furthest = min(max(furthest, (time - start) / max(seconds, 1)), 1)
        portion(progress, LOADING_SHARE, 1)(furthest, "Transcribing the dictation")

    reached(start)
    finder = UtteranceFinder(start)
    words = Listener(engine, options.language, options.prompt).listen(finder.find(blocks, ended=ended), reached)
    if ended:
        engine.rest()
    return Transcription(words, engine.version, Path(options.model).name, finder.settled)


def languages() -> list[str]:
    """Those that every multilingual model knows. Cantonese came only with large-v3."""
    from faster_whisper.tokenizer import _LANGUAGE_CODES

    return [code for code in _LANGUAGE_CODES if code != "yue"]


def check_language(language: str, model: str) -> None:
    if language not in languages():
        raise InputError(f"Whisper knows no language '{language}'. Give a code such as en, de or fr.")
    if model.endswith(".en") and language != "en":
        raise InputError(f"The model {model} knows only English. Choose {model.removesuffix('.en')}.")
