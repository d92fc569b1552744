"""How well dictation is heard: keywords, their start times, and findings that nobody asserted.

python -m benchmarks.speech [--model small] [--engine openai-whisper] [--minutes 20]
"""

from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from statistics import median

import click
from rapidfuzz.distance import Levenshtein

from benchmarks.measuring import DATA
from benchmarks.speech_people import real_voices
from benchmarks.speech_voices import VOICES, Keyword, dictation
from gazemark.cli.transcribe import speech_options
from gazemark.gaze.folder import read_folder
from gazemark.platform.audio import SAMPLE_RATE, Samples, decode
from gazemark.platform.tables import read_table
from gazemark.speech.mentions import find_mentions
from gazemark.speech.spelling import pieces
from gazemark.speech.transcription import SpeechOptions, transcribe, transcribe_blocks
from gazemark.speech.words import Word

NEAR_SECONDS = 0.5


def recording(name: str) -> tuple[Path, list[Keyword]]:
    folder = read_folder(DATA / "recordings" / name)
    truth = read_table(DATA / "recordings" / name / "truth.csv")
    starts = (truth.numbers("start") - folder.audio_start).tolist()
    assert folder.audio
    return folder.audio, [
        Keyword(*row) for row in zip(truth.texts("keyword"), starts, truth.texts("text"), strict=True)
    ]


def first_seconds(audio: Path, seconds: float) -> Iterator[Samples]:
    left = round(seconds * SAMPLE_RATE)
    for block in decode(audio):
        yield block[:left]
        if (left := left - len(block)) <= 0:
            return


def heard(words: Sequence[Word], keywords: Sequence[Keyword]) -> list[float]:
    """The error of the start of each keyword that was written as it was said."""
    errors = (
        min(
            (abs(word.start - keyword.start) for word in words if keyword.word in pieces(word.text)),
            default=NEAR_SECONDS,
        )
        for keyword in keywords
    )
    return [error for error in errors if error < NEAR_SECONDS]


def report_keywords(name: str, audio: Path, keywords: list[Keyword], speech: SpeechOptions, seconds: float) -> None:
    words = transcribe_blocks(first_seconds(audio, seconds), speech).words
    keywords = [keyword for keyword in keywords if keyword.start < seconds - 1]
    asserted = [mention.keyword.start for mention in find_mentions(words) if not mention.negated]
    found = sum(any(abs(start - keyword.start) < NEAR_SECONDS for start in asserted) for keyword in keywords)
    errors = heard(words, keywords)
    print(
        f"{name:10} {len(keywords):9} {len(errors) / len(keywords):8.1%} {found / len(keywords):9.1%} "
        f"{len(asserted) - found:6} {median(errors) * 1000:8.0f} ms",
        flush=True,
    )


def report_people(speech: SpeechOptions) -> None:
    errors: list[float] = []
    wrong = total = 0
    for audio, truth in real_voices().items():
        words = transcribe(audio, speech).words
        written, said = (["".join(pieces(word.text)) for word in side] for side in (words, truth))
        for match in Levenshtein.opcodes(written, said).as_matching_blocks():
            pairs = islice(zip(words[match.a :], truth[match.b :], strict=False), match.size)
            errors += [abs(word.start - true.start) for word, true in pairs]
        split = ([piece for word in side for piece in pieces(word.text)] for side in (words, truth))
        wrong, total = wrong + Levenshtein.distance(*split), total + sum(len(pieces(word.text)) for word in truth)
    print(f"Real voices, {total} words: {wrong / total:.1%} word errors, start error {median(errors) * 1000:.0f} ms")


@click.command()
@click.option("--minutes", default=90.0, help="Use only the start of each recording.")
@speech_options
def main(minutes: float, speech: SpeechOptions) -> None:
    print(f"Simulated dictation, {speech.engine}, {speech.model}")
    print("recording   keywords    heard  asserted  extra  start error")
    for name in ("scripted", "free"):
        report_keywords(name, *recording(name), speech, minutes * 60)
    for name in VOICES:
        report_keywords(name, *dictation(name), speech, minutes * 60)
    report_people(speech)


if __name__ == "__main__":
    main()
