"""CSV, JSON Lines and Parquet, a frame at a time."""

import io
import json
import re
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO

import polars as pl
from django.conf import settings

from gazemark.annotations.outlines import runs_of
from gazemark.datasets.formats.package import Package
from gazemark.datasets.omissions import Omit, Reason, omit_withheld, unlisted
from gazemark.datasets.rows import IS_INCLUDED, LPS, Row, rows_in
from gazemark.datasets.samples import training_samples
from gazemark.datasets.snapshots import Snapshot
from gazemark.platform.progress import no_progress
from gazemark.platform.spreadsheets import FORMULA_STARTS
from gazemark.studies.exporting import SUFFIXES, export_series

LEADING = ("image", "series", "phase", "slice", "x", "y", "finding", "time", "confidence", "patient", *LPS)
INTERNAL = ("image_format", "standing")
FORMULA = f"^(?:{'|'.join(map(re.escape, FORMULA_STARTS))})"


def included(frames: Iterable[pl.DataFrame], omit: Omit = unlisted) -> Iterator[pl.DataFrame]:
    for frame in frames:
        omit_withheld(rows_in([frame.filter(~IS_INCLUDED)]), omit)
        yield frame.filter(IS_INCLUDED)


def csv_pieces(frames: Iterable[pl.DataFrame], omit: Omit = unlisted) -> Iterator[bytes]:
    for number, frame in enumerate(frames):
        for row in rows_in([frame.drop_nulls("mask")]):
            omit(row, Reason.MASK_AS_BOX)
        suffix = pl.col("image_format").replace(SUFFIXES)
        # `image` is one phase alone, whatever that phase's number was in the series that it came from.
        table = frame.with_columns(
            image=pl.format("images/{}{}", "series_id", suffix), phase=0, source_phase=pl.col("phase")
        )
        table = table.select(*LEADING, pl.exclude(*LEADING, *INTERNAL, "mask"))
        table = table.with_columns(pl.col(pl.String).str.replace(FORMULA, "'$0").replace("", None))
        table.write_csv(piece := io.BytesIO(), include_header=number == 0)
        yield piece.getvalue()


def jsonl_pieces(frames: Iterable[pl.DataFrame], omit: Omit = unlisted) -> Iterator[bytes]:
    for frame in frames:
        _with_runs(frame).write_ndjson(piece := io.BytesIO())
        yield piece.getvalue()


PIECES = {"csv": csv_pieces, "jsonl": jsonl_pieces}


def write_table(format_name: str, frames: Iterable[pl.DataFrame], file: IO[bytes], omit: Omit) -> int:
    written = 0

    def counted() -> Iterator[pl.DataFrame]:
        nonlocal written
        for frame in included(frames, omit):
            written += len(frame)
            yield frame

    if format_name in PIECES:
        file.writelines(PIECES[format_name](counted(), omit))
        return written
    with tempfile.TemporaryDirectory(dir=settings.DATA_DIR) as scratch:
        for number, frame in enumerate(counted()):
            _with_runs(frame).write_parquet(Path(scratch, f"{number:08}.parquet"))
        pl.scan_parquet(sorted(Path(scratch).iterdir()), glob=False).sink_parquet(file, row_group_size=20_000)
    return written


def write_csv_with_images(package: Package) -> int:
    written = 0
    empty = next(package.snapshot.frames()).clear()

    def frames() -> Iterator[pl.DataFrame]:
        nonlocal written
        yield empty
        for sample in package.samples():
            export_series(sample.series, package.folder / "images")
            written += len(sample.rows)
            yield pl.DataFrame([tuple(row) for row in sample.rows], empty.schema, orient="row")

    with package.path("labels.csv").open("wb") as file:
        file.writelines(csv_pieces(frames(), package.omit))
    return written


def sample_lines(snapshot: Snapshot, split: str | None) -> Iterator[bytes]:
    """A line of JSON for each series that is safe to train on."""
    classes = {name: index for index, name in enumerate(snapshot.summary["classes"])}
    for sample in training_samples(snapshot, unlisted, no_progress):
        if split in (None, sample.first.split):
            line = {
                name: getattr(sample.first, name) for name in ("series_id", "study", "patient", "split", "modality")
            }
            line |= {"shape": sample.series.geometry.shape, "spacing": sample.series.geometry.spacing}
            line |= {"negative": not sample.labels, "labels": [_target(row, classes) for row in sample.labels]}
            yield f"{json.dumps(line)}\n".encode()


def _target(row: Row, classes: dict[str, int]) -> dict[str, object]:
    target = {name: getattr(row, name) for name in ("id", "finding", "x", "y", "slice", "box")}
    return target | {"class_index": classes[row.finding], "mask": runs_of(row.outline) if row.mask else None}


def _with_runs(frame: pl.DataFrame) -> pl.DataFrame:
    kind = pl.List(pl.List(pl.Int32))
    if frame["mask"].null_count() == len(frame):
        return frame.drop(INTERNAL).with_columns(mask=pl.lit(None, kind))
    runs = (json.dumps(runs_of(row.outline)) if row.mask else None for row in rows_in([frame]))
    return frame.drop(INTERNAL).with_columns(mask=pl.Series(list(runs), dtype=pl.String).str.json_decode(kind))
