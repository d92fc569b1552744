"""Speech to timed words: the same code for a file and for a reading that is still being recorded."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice

from gazemark.platform.errors import InputError
from gazemark.platform.progress import Progress, no_progress, portion
from gazemark.platform.audio import AudioSource, Samples, duration, decode
from gazemark.speech.engines import load_engine
from gazemark.speech.listening import listen
from gazemark.speech.vocabulary import DEFAULT, Vocabulary
from gazemark.speech.voice import UtteranceFinder
from gazemark.speech.windows import Window, pack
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
    options: SpeechOptions = SpeechOptions(),  # noqa: B008 (frozen)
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
    hear = partial(engine.hear, language=options.language, prompt=options.prompt)
    finder = UtteranceFinder(start)
    windows = pack(finder.find(blocks, ended=ended))
    batches = iter(lambda: list(islice(windows, engine.batch_size)), [])
    report = portion(progress, LOADING_SHARE, 1)
    report(0, "Transcribing the dictation")
    heard = []
    for batch, words in _in_parallel(partial(listen, hear), batches, engine.parallel_calls):
        heard.append(words)
        report(min((batch[-1].utterances[-1].voice_end - start) / max(seconds, 1), 1), "Transcribing the dictation")
    return Transcription(tuple(chain.from_iterable(heard)), engine.version, options.model, finder.settled)


def languages() -> list[str]:
    """Those that every multilingual model knows. Cantonese came only with large-v3."""
    from faster_whisper.tokenizer import _LANGUAGE_CODES

    return [code for code in _LANGUAGE_CODES if code != "yue"]


def check_language(language: str, model: str) -> None:
    if language not in languages():
        raise InputError(f"Whisper knows no language '{language}'. Give a code such as en, de or fr.")
    if model.endswith(".en") and language != "en":
        raise InputError(f"The model {model} knows only English. Choose {model.removesuffix('.en')}.")


def _in_parallel(
    work: Callable[[Sequence[Window]], list[Word]], batches: Iterable[list[Window]], calls: int
) -> Iterator[tuple[list[Window], list[Word]]]:
    """In order, and reading only one batch ahead, which `Executor.map` would not."""
    pending: deque[tuple[list[Window], Future[list[Word]]]] = deque()
    with ThreadPoolExecutor(calls) as pool:
        for batch in batches:
            pending.append((batch, pool.submit(work, batch)))
            while pending and (len(pending) > calls or pending[0][1].done()):
                done, words = pending.popleft()
                yield done, words.result()
        for done, words in pending:
            yield done, words.result()
