from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from gazemark.cli.progress import progress_bar
from gazemark.platform.errors import InputError
from gazemark.speech.engines import ENGINES
from gazemark.speech.transcription import SpeechOptions, transcribe
from gazemark.speech.vocabulary import PRESETS
from gazemark.speech.vocabulary_files import choose_vocabulary
from gazemark.speech.word_files import write_words


def speech_options(run: Callable[..., None]) -> Callable[..., None]:
    """Adds the options that choose how speech is recognised, and passes them on as `speech`."""

    @click.option(
        "--model",
        default=SpeechOptions.model,
        show_default=True,
        help="A Whisper model (tiny, base, small, ...) or its folder. GAZEMARK_MODELS may name a folder of models.",
    )
    @click.option("--engine", type=click.Choice(list(ENGINES)), default=SpeechOptions.engine, show_default=True)
    @click.option("--language", default=SpeechOptions.language, show_default=True, help="The spoken language's code.")
    @click.option(
        "--vocabulary",
        multiple=True,
        help=f"A preset ({', '.join(PRESETS)}) or a CSV of finding,synonyms,code. Repeatable. Default: all presets.",
    )
    @wraps(run)
    def with_options(model: str, engine: str, language: str, vocabulary: tuple[str, ...], **others: Any) -> None:
        run(speech=SpeechOptions(engine, model, language.lower(), choose_vocabulary(vocabulary)), **others)

    return with_options


@click.command()
@click.argument("audio", type=click.Path(path_type=Path))
@click.option("--out", required=True, type=click.Path(dir_okay=False, path_type=Path), help="The CSV file to write.")
@speech_options
def command(audio: Path, out: Path, speech: SpeechOptions) -> None:
    """Write the words of AUDIO as word,start,end,probability, with times in seconds."""
    if out.resolve() == audio.resolve():
        raise InputError(f"{out}: --out names the audio file itself.")
    out.parent.mkdir(parents=True, exist_ok=True)
    with progress_bar() as progress:
        words = transcribe(audio, speech, progress).words
    write_words(words, out)
    click.echo(f"Wrote {len(words):,} words to {out}." if words else f"Heard no speech in {audio}; {out} has no rows.")
