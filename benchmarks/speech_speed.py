"""Transcription beside batched faster-whisper, and the whole of `gazemark label` beside openai-whisper.

python -m benchmarks.speech_speed [--minutes 80] [--reference-minutes 5]

Each contestant is a fresh process that loads the same model, reads the same file and gives word times.
"""

import os
import resource
from pathlib import Path
from tempfile import TemporaryDirectory

import av
import click

from benchmarks.measuring import DATA, Cost, run_python
from gazemark.platform.audio import duration
from gazemark.platform.progress import no_progress
from gazemark.speech import ALLOCATOR_CACHE
from gazemark.speech.transcription import SpeechOptions
from gazemark.speech.weights import converted_model, original_model

SCRIPTED = DATA / "recordings/scripted"
BATCHED = """
import os, sys, faster_whisper
model = faster_whisper.WhisperModel(sys.argv[1], compute_type="int8", cpu_threads=len(os.sched_getaffinity(0)))
pipeline = faster_whisper.BatchedInferencePipeline(model)
list(pipeline.transcribe(sys.argv[2], language="en", word_timestamps=True, beam_size=int(sys.argv[3]))[0])
"""
# Starting torch is timed apart, so that it is not multiplied along with the excerpt.
REFERENCE = """
import sys, time, pathlib, faster_whisper
from gazemark.speech.engines.reference import load_model
model, audio = load_model(pathlib.Path(sys.argv[1])), faster_whisper.decode_audio(sys.argv[2])
model.transcribe(audio[:160_000], language="en", word_timestamps=True, fp16=False)
started = time.perf_counter()
model.transcribe(audio, language="en", word_timestamps=True, fp16=False)
pathlib.Path(sys.argv[3]).write_text(str(time.perf_counter() - started))
"""


def excerpt(audio: Path, minutes: float, folder: Path) -> Path:
    """The start of the file, in the same encoding."""
    path = folder / f"{minutes}{audio.suffix}"
    with av.open(audio) as source, av.open(path, "w") as target:
        stream = target.add_stream_from_template(source.streams.audio[0])
        for packet in source.demux():
            if packet.pts is None or packet.pts * packet.time_base > minutes * 60:
                break
            packet.stream = stream
            target.mux(packet)
    return path


def measure(name: str, seconds: float, *arguments: str | Path) -> Cost:
    def cpu_seconds() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    before = cpu_seconds()
    cost = run_python(*arguments)
    figures = f"{cost.seconds:6.1f} s {cpu_seconds() - before:6.1f} CPU s {seconds / cost.seconds:5.0f}x real time"
    print(f"{name:44} {figures} {cost.peak_mb:6.0f} MB", flush=True)
    return cost


@click.command()
@click.option("--minutes", default=80.0, help="How much of `scripted` is transcribed beside faster-whisper.")
@click.option("--reference-minutes", default=5.0, help="How much openai-whisper gets; its time is scaled to the whole.")
def main(minutes: float, reference_minutes: float) -> None:
    del os.environ[ALLOCATOR_CACHE]  # Each contestant runs as it is installed.
    model, whole = SpeechOptions.model, SCRIPTED / "dictation.ogg"
    converted, original = converted_model(model, no_progress), original_model(model, no_progress)
    with TemporaryDirectory() as name:
        folder = Path(name)
        audio = excerpt(whole, minutes, folder)
        seconds = duration(audio)
        print(f"{seconds / 60:.0f} minutes of simulated dictation, model {model}")
        ours = measure("gazemark transcribe", seconds, "-m", "gazemark", "transcribe", audio, "--out", folder / "w.csv")
        for setting, beam in (("its defaults", "5"), ("greedy", "1")):
            peer = measure(f"batched faster-whisper, {setting}", seconds, "-c", BATCHED, converted, audio, beam)
            print(f"  Gazemark is {peer.seconds / ours.seconds:.2f}x as fast")

        seconds = duration(whole)
        label = measure(
            "gazemark label, whole", seconds, "-m", "gazemark", "label", SCRIPTED, "--out", folder / "l.csv"
        )
        audio = excerpt(whole, reference_minutes, folder)
        run_python("-c", REFERENCE, original, audio, folder / "seconds")
        scaled = float((folder / "seconds").read_text()) * seconds / duration(audio)
        print(f"openai-whisper, scaled from {duration(audio) / 60:.0f} minutes: {scaled:.0f} s")
        print(f"  The whole of gazemark label is {scaled / label.seconds:.1f}x as fast")


if __name__ == "__main__":
    main()
