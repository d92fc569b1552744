import json
import re
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click
import polars as pl

from gazemark.cli.numbers import NumberRange
from gazemark.gaze.fixations import detect_fixations
from gazemark.gaze.quality import quality_report
from gazemark.gaze.readers.mapping import Mapping
from gazemark.gaze.readers.plugin import ReadOptions, Size
from gazemark.gaze.readers.reading import Gaze, read_gaze, samples_frame
from gazemark.gaze.recording import Samples, Screen, Track
from gazemark.platform.errors import InputError

FILE = click.Path(path_type=Path, dir_okay=False)
MILLIMETRES = NumberRange(1, 100_000)


@click.group()
def command() -> None:
    """Convert tracker files and find fixations. The format is recognised by the file's content."""


def _size(ctx: click.Context, param: click.Parameter, text: str | None) -> Size | None:
    if text is None:
        return None
    if not (found := re.fullmatch(r"\s*([1-9]\d{0,4})\s*[xX\u00d7,]\s*([1-9]\d{0,4})\s*", text)):
        raise click.BadParameter("give the width and height in pixels, as in 1920x1080.")
    return int(found[1]), int(found[2])


def _reads_a_file(needs_measures: bool) -> Callable[[Callable[..., None]], Callable[..., None]]:
    options = [
        click.argument("file", type=FILE),
        click.option("--screen", callback=_size, metavar="WxH", help="The screen's pixels, unless the file says."),
        click.option("--width-mm", type=MILLIMETRES, required=needs_measures, help="The width of its picture."),
        click.option("--distance-mm", type=MILLIMETRES, required=needs_measures, help="From the eyes to the screen."),
        click.option("--mapping", metavar="JSON", help="A column mapping, as a file or written out."),
        click.option("--part", help="Which recording or stream, in a file that holds several."),
    ]

    def decorate(function: Callable[..., None]) -> Callable[..., None]:
        for option in reversed(options):
            function = option(function)
        return function

    return decorate


@command.command()
@_reads_a_file(needs_measures=False)
@click.option("--out", type=FILE, required=True)
def convert(out: Path, **reading: Any) -> None:
    """Write time,x,y: a row for each sample, in seconds from 0 and screen pixels, with the eyes combined."""
    gaze = _read(**reading)
    frame = samples_frame(_from_zero(gaze.samples))
    _write(frame.with_columns(pl.col("time").round(6), pl.col("x", "y").round(4)), out, reading["file"])
    lost = frame["x"].null_count() / frame.height
    click.echo(f"{gaze.title}: {frame.height:,} samples over {frame['time'][-1]:.1f} s, {lost:.1%} lost.")


@command.command()
@_reads_a_file(needs_measures=True)
@click.option("--out", type=FILE, required=True)
def fixations(out: Path, **reading: Any) -> None:
    """Write start,end,x,y: a row for each fixation, in seconds from the first sample and screen pixels."""
    track = _track(**reading)
    found = detect_fixations(track.samples, track.screen)
    x, y = found.points.round(2).T
    frame = pl.DataFrame({"start": found.start.round(6), "end": found.end.round(6), "x": x, "y": y})
    _write(frame, out, reading["file"])
    click.echo(f"{len(found):,} fixations.")


@command.command()
@_reads_a_file(needs_measures=True)
def quality(**reading: Any) -> None:
    """Print the real rate, the loss and the precision, as JSON."""
    click.echo(json.dumps(asdict(quality_report(_track(**reading))), indent=2))


def _read(
    file: Path,
    screen: Size | None,
    width_mm: float | None,
    distance_mm: float | None,
    mapping: str | None,
    part: str | None,
) -> Gaze:
    columns = None
    if mapping:
        columns = Mapping.parse(mapping, "--mapping") if mapping.startswith("{") else Mapping.load(Path(mapping))
    gaze = read_gaze(file, ReadOptions(screen, width_mm, distance_mm, part), columns)
    if not len(gaze.samples):
        raise InputError(f"{file}: holds no gaze samples.")
    for note in gaze.notes(screen):
        click.echo(f"{file}: {note}", err=True)
    return gaze


def _track(**reading: Any) -> Track:
    gaze = _read(**reading)
    size = ReadOptions(reading["screen"]).size(reading["file"], "does not state its screen", gaze.screen_size)
    return Track(Screen(*size, reading["width_mm"], reading["distance_mm"]), _from_zero(gaze.samples))


def _from_zero(samples: Samples) -> Samples:
    return Samples(samples.time - samples.time[0], samples.points)


def _write(frame: pl.DataFrame, out: Path, source: Path) -> None:
    if out.exists() and out.samefile(source):
        raise InputError(f"{out}: --out would overwrite the tracker's file.")
    out.parent.mkdir(parents=True, exist_ok=True)
    with out.open("wb") as file:
        frame.write_csv(file)
