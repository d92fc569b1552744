"""Frozen rows. Format 1: a zip of `snapshot.json` and of `rows/N.parquet`, whose columns are those of Row."""

import hashlib
import io
import json
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO, Any

import polars as pl

from gazemark.datasets.rows import Row, label_frames, rows_in
from gazemark.datasets.selection import Selection
from gazemark.datasets.splits import Splitter
from gazemark.datasets.summary import Tally
from gazemark.platform.errors import InputError
from gazemark.platform.models import Project
from gazemark.platform.progress import Progress, no_progress

FORMAT = 1
MANIFEST = "snapshot.json"


@dataclass(frozen=True)
class Snapshot:
    archive: zipfile.ZipFile
    content_hash: str
    summary: dict[str, Any]
    parts: int

    def frames(self, progress: Progress = no_progress) -> Iterator[pl.DataFrame]:
        for number in range(self.parts):
            progress(number / self.parts, "Reading labels")
            yield pl.read_parquet(self.archive.read(_part(number)))

    def rows(self) -> Iterator[Row]:
        return rows_in(self.frames())


def read_snapshot(file: IO[bytes]) -> Snapshot:
    """It can be read for as long as the file is open."""
    archive = zipfile.ZipFile(file)
    manifest = json.loads(archive.read(MANIFEST))
    if manifest.pop("format") != FORMAT:
        raise InputError("This dataset version was written by a newer Gazemark.")
    return Snapshot(archive, **manifest)


def take_snapshot(
    file: IO[bytes], project: Project, selection: Selection, splitter: Splitter | None, progress: Progress
) -> Snapshot:
    progress(0, "Collecting labels")
    labels = selection.labels(project, with_bystanders=True)
    expected, done, parts = labels.count(), 0, 0
    digest, tally = hashlib.sha256(f"gazemark dataset {FORMAT}\n".encode()), Tally()
    with zipfile.ZipFile(file, "w") as archive:
        for frame in label_frames(labels, splitter):
            digest.update(_canonical(frame))
            tally.add(frame)
            frame.write_parquet(part := io.BytesIO())
            archive.writestr(_part(parts), part.getvalue())
            done, parts = done + len(frame), parts + 1
            progress(done / max(expected, 1), f"Collected {done:,} labels")
        manifest = {"format": FORMAT, "content_hash": digest.hexdigest(), "summary": tally.summary(), "parts": parts}
        archive.writestr(MANIFEST, json.dumps(manifest))
    return read_snapshot(file)


def _canonical(frame: pl.DataFrame) -> bytes:
    """Each row as a JSON array and a comma: the same whatever the database, the Parquet writer or the frames' size."""
    # Replacing zero by zero takes the sign from -0.0, which only PostgreSQL keeps.
    rows = frame.with_columns(pl.col("mask").bin.encode("hex"), pl.col(pl.Float64).replace(0.0, 0.0)).rows()
    return f"{json.dumps(rows, separators=(',', ':'))[1:-1]},".encode() if rows else b""


def _part(number: int) -> str:
    return f"rows/{number}.parquet"
