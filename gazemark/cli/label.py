from pathlib import Path

import click

from gazemark.annotations.fusion import VERSIONS, fuse
from gazemark.annotations.label_file import holds_labels, write_labels
from gazemark.cli.progress import progress_bar
from gazemark.cli.transcribe import speech_options
from gazemark.gaze.folder import RecordingFolder, read_folder
from gazemark.platform.audio import duration
from gazemark.platform.errors import InputError
from gazemark.platform.progress import Progress, portion
from gazemark.speech.mentions import find_mentions
from gazemark.speech.transcription import SpeechOptions, transcribe
from gazemark.speech.word_files import read_words
from gazemark.speech.words import Mention, shifted

words_option = click.option(
    "--words",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Use this transcript, as `gazemark transcribe` writes it, instead of recognising the audio.",
)


def root_of(path: Path) -> Path:
    """A recording may be named by its recording.json."""
    return path if path.is_dir() else path.parent


def open_recording(path: Path, words: Path | None) -> RecordingFolder:
    folder = read_folder(path, audio_duration=None if words else duration)
    if not words and folder.audio is None:
        raise InputError(f"{path}: has no audio, so no finding was named. Give a transcript with --words.")
    return folder


def spoken_mentions(
    folder: RecordingFolder, words: Path | None, speech: SpeechOptions, progress: Progress
) -> list[Mention]:
    if words:
        said = read_words(words)
    else:
        assert folder.audio is not None
        said = transcribe(folder.audio, speech, portion(progress, 0, 0.9)).words
    progress(0.9, "Placing the findings")
    return find_mentions(shifted(said, folder.audio_start), speech.vocabulary, speech.language)


@click.command()
@click.argument("folder", type=click.Path(path_type=Path))
@click.option("--out", required=True, type=click.Path(dir_okay=False, path_type=Path), help="The CSV file to write.")
@click.option(
    "--method",
    type=click.Choice(list(VERSIONS)),
    default="default",
    show_default=True,
    help="paper is the rule of Stember et al.: the gaze at the keyword.",
)
@words_option
@speech_options
def command(folder: Path, out: Path, method: str, words: Path | None, speech: SpeechOptions) -> None:
    """Write a row for each finding that was dictated in the recording FOLDER."""
    reading = open_recording(folder, words)
    inputs = {*reading.files, words.resolve()} if words else reading.files
    is_input = out.resolve() in inputs or out.resolve().is_relative_to(root_of(folder).resolve())
    if is_input and out.is_file() and not holds_labels(out):
        raise InputError(f"{out}: --out would overwrite a file of the recording.")
    out.parent.mkdir(parents=True, exist_ok=True)
    with progress_bar() as progress:
        labels = fuse(reading.recording, spoken_mentions(reading, words, speech, progress), method)
    write_labels(out, labels, reading, root_of(folder))
    placed = sum(label.point is not None for label in labels)
    click.echo(f"Wrote {out}: {placed:,} placed, {len(labels) - placed:,} unplaced.")
