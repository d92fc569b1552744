import json
from pathlib import Path

import click

from gazemark.annotations.evaluation.reflacx import UnseenImage, metadata_files, read_reflacx
from gazemark.annotations.evaluation.report import figures, table
from gazemark.annotations.evaluation.scoring import Score, score_methods
from gazemark.annotations.evaluation.truth import read_truth
from gazemark.annotations.fusion import VERSIONS
from gazemark.cli.label import open_recording, root_of, spoken_mentions, words_option
from gazemark.cli.progress import progress_bar
from gazemark.cli.transcribe import speech_options
from gazemark.platform.errors import InputError
from gazemark.platform.progress import Progress
from gazemark.speech.mentions import find_mentions
from gazemark.speech.transcription import SpeechOptions

Outcome = tuple[dict[str, Score], list[str]]
"""A score for each method, and what a reader of the scores should know."""


@click.command()
@click.argument("folder", type=click.Path(path_type=Path))
@click.option(
    "--truth",
    type=click.Path(dir_okay=False, path_type=Path),
    help="A CSV of image with x_min,y_min,x_max,y_max or with mask.  [default: truth.csv in FOLDER]",
)
@click.option(
    "--images",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="For REFLACX: the folder that holds MIMIC-CXR.",
)
@click.option("--json", "as_json", is_flag=True, help="Print the figures as JSON.")
@words_option
@speech_options
def command(
    folder: Path, truth: Path | None, images: Path | None, as_json: bool, words: Path | None, speech: SpeechOptions
) -> None:
    """Score the default method and the paper's rule on FOLDER: a recording folder, or REFLACX."""
    with progress_bar() as progress:
        if not metadata_files(folder):
            scores, notes = _score_recording(folder, truth, words, speech, progress)
        elif truth or words:
            raise InputError(f"{folder}: REFLACX has its own ellipses and transcripts. Leave out --truth and --words.")
        else:
            scores, notes = _score_reflacx(folder, images, speech, progress)
    if as_json:
        click.echo(json.dumps({**{method: figures(score) for method, score in scores.items()}, "notes": notes}))
    else:
        click.echo("\n".join([table([{"method": method, **figures(scores[method])} for method in scores]), *notes]))


def _score_recording(
    path: Path, truth_file: Path | None, words: Path | None, speech: SpeechOptions, progress: Progress
) -> Outcome:
    folder = open_recording(path, words)
    truth_file = truth_file or root_of(path) / "truth.csv"
    if not truth_file.is_file():
        raise InputError(f"{truth_file}: does not exist. Name the table of boxes or masks with --truth.")
    truth = read_truth(truth_file, folder)
    notes = ["The reading is simulated."] if folder.simulated else []
    if unshown := truth.left_out:
        notes.append(f'Rows left out because their image was not shown: {len(unshown):,}, such as "{unshown[0][:80]}".')
    return score_methods(folder.recording, spoken_mentions(folder, words, speech, progress), truth.lesions), notes


def _score_reflacx(folder: Path, images: Path | None, speech: SpeechOptions, progress: Progress) -> Outcome:
    totals, read, unseen = dict.fromkeys(VERSIONS, Score()), 0, 0
    for done, readings in read_reflacx(folder, images):
        progress(done, "Scoring REFLACX")
        mentions = [mention for words in readings.transcripts for mention in find_mentions(words, speech.vocabulary)]
        for method, score in score_methods(readings.recording, mentions, readings.lesions).items():
            totals[method] += score
        read += len(readings.stacks)
        unseen += sum(isinstance(stack, UnseenImage) for stack in readings.stacks)
    notes = [f"REFLACX readings: {read:,}."]
    if unseen:
        notes.append(f"Radiographs not found, so gaze alone was used: {unseen:,}. Name their folder with --images.")
    return totals, notes
