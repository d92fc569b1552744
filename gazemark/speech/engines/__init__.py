"""The engines that turn a window of speech into words, behind one small interface."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from threading import Lock
from typing import Protocol

from gazemark.platform.audio import Samples
from gazemark.platform.errors import InputError
from gazemark.platform.progress import Progress
from gazemark.speech.words import Word

ENGINES = {"faster-whisper": "faster", "openai-whisper": "reference"}
TINY_WIDTH = 384
_loading = Lock()


@dataclass(frozen=True)
class Hearing:
    words: list[Word]
    """Timed from the start of the window."""
    no_speech: float
    """The model's belief that nobody speaks in the window."""
    model_width: int

    @property
    def runs_ahead(self) -> bool:
        """Whether the times are early, as those of every model but the tiny one are."""
        return self.model_width > TINY_WIDTH


class Engine(Protocol):
    version: str
    batch_size: int
    """How many windows to hand to one call of `hear`."""
    parallel_calls: int
    """How many calls at once keep the hardware busy."""

    def hear(self, windows: Sequence[Samples], language: str, prompt: str) -> list[Hearing]: ...

    def rest(self) -> None:
        """Gives back working memory. The model stays loaded."""


def installed_engines() -> list[str]:
    return [name for name in ENGINES if name != "openai-whisper" or find_spec("whisper")]


def load_engine(name: str, model: str, progress: Progress) -> Engine:
    if name not in ENGINES:
        raise InputError(f"There is no speech engine '{name}'. Choose {' or '.join(ENGINES)}.")
    module = f"{__name__}.{ENGINES[name]}"
    weights = import_module(module).locate(model, progress)
    with _loading:
        return _warm(module, weights)


@lru_cache(maxsize=2)
def _warm(module: str, weights: Path) -> Engine:
    """The last models stay loaded, so that a worker answers the next utterance at once."""
    return import_module(module).WhisperEngine(weights)
