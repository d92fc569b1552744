"""Labels as plain rows, in frames of bounded size, ordered by study and then by id."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, NamedTuple

import polars as pl
from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast

from gazemark.annotations.models import NORMAL, Outline
from gazemark.datasets.selection import Standing
from gazemark.datasets.splits import Splitter
from gazemark.gaze.models import ShownSeries
from gazemark.studies.references.packing import Box

FRAME_ROWS = 5000
ORDER = ("study", "id", "series_id")
LPS = ("lps_x", "lps_y", "lps_z")
IS_INCLUDED = pl.col("standing") == Standing.INCLUDED.value


class Row(NamedTuple):
    """Structured findings only: nothing that a reader said is here."""

    id: str
    study: str
    study_name: str
    patient: str | None
    split: str | None
    series_id: str
    series: int | None
    phase: int
    modality: str
    image_format: str
    slice: int
    x: float | None
    y: float | None
    lps_x: float | None
    lps_y: float | None
    lps_z: float | None
    finding: str
    code: str
    uncertain: bool
    side: str
    location: str
    size_mm: float | None
    time: float | None
    confidence: float
    status: str
    origin: str
    reading: str | None
    gaze_source: str | None
    simulated: bool
    x_min: int | None
    y_min: int | None
    slice_min: int | None
    x_max: int | None
    y_max: int | None
    slice_max: int | None
    mask: bytes | None
    standing: str

    @property
    def included(self) -> bool:
        return self.standing == Standing.INCLUDED

    @property
    def box(self) -> Box | None:
        return None if self.x_min is None else Box(*(getattr(self, name) for name in Box._fields))

    @property
    def outline(self) -> Outline:
        """Of a row that has a box."""
        corners = {name: getattr(self, name) for name in Box._fields}
        return Outline(has_mask=bool(self.mask), packed_mask=self.mask or b"", **corners)


def _text(name: str) -> Cast:
    """Parsing a UUID or JSON for each cell would take most of an export's time."""
    return Cast(name, TextField())


Sources = dict[str, tuple[Any, Any]]
SERIES: Sources = {
    "series_id": (_text("series_id"), pl.String),
    "series": ("series__number", pl.Int64),
    "phase": ("series__phase", pl.Int64),
    "modality": ("series__modality", pl.String),
    "image_format": ("series__format", pl.String),
    "study": (_text("series__study_id"), pl.String),
    "reading": (_text("reading_id"), pl.String),
}
LABEL: Sources = {
    **SERIES,
    "id": (_text("id"), pl.String),
    "lps": (_text("lps"), pl.String),
    "study_name": ("series__study__name", pl.String),
    "patient": ("series__study__patient__pseudonym", pl.String),
    "gaze_source": ("reading__gaze_source", pl.String),
    "simulated": ("reading__simulated", pl.Boolean),
    "mask": ("outline__packed_mask", pl.Binary),
    "slice": ("slice", pl.Int64),
    "uncertain": ("uncertain", pl.Boolean),
    **{name: (name, pl.Float64) for name in ("x", "y", "size_mm", "time", "confidence")},
    **{name: (name, pl.String) for name in ("finding", "code", "side", "location", "status", "origin", "standing")},
    **{name: (f"outline__{name}", pl.Int64) for name in Box._fields},
}


def label_frames(labels: QuerySet[Any], splitter: Splitter | None = None) -> Iterator[pl.DataFrame]:
    """At least one frame, with the columns of Row. One query reads them all, so they show one moment."""
    cells = _cells(labels.order_by("series__study_id", "id"), LABEL).iterator(FRAME_ROWS)
    while True:
        frame = _frame(islice(cells, FRAME_ROWS), LABEL)
        lps = pl.col("lps").str.json_decode(pl.List(pl.Float64))
        yield (
            _with_marks_spread(frame)
            .with_columns(
                *(lps.list.get(axis, null_on_oob=True).alias(name) for axis, name in enumerate(LPS)),
                simulated=pl.col("simulated").fill_null(False),
                mask=pl.when(pl.col("mask").bin.size() > 0).then("mask"),
                split=_split(frame, splitter),
            )
            .select(Row._fields)
        )
        if len(frame) < FRAME_ROWS:
            return


def rows_in(frames: Iterable[pl.DataFrame]) -> Iterator[Row]:
    for frame in frames:
        yield from map(Row._make, frame.iter_rows())


def _cells(rows: QuerySet[Any], sources: Sources) -> QuerySet[Any, Any]:
    return rows.values_list(*(source for source, _ in sources.values()))


def _frame(cells: Iterable[tuple[Any, ...]], sources: Sources) -> pl.DataFrame:
    frame = pl.DataFrame(list(cells), {name: kind for name, (_, kind) in sources.items()}, orient="row")
    ids = [name for name in ("id", "study", "series_id", "reading") if name in sources]
    if frame.is_empty() or "-" in frame["study"][0]:
        return frame
    # SQLite keeps a UUID without its dashes.
    return frame.with_columns(pl.col(ids).str.replace(r"^(.{8})(.{4})(.{4})(.{4})", "${1}-${2}-${3}-${4}-"))


def _with_marks_spread(frame: pl.DataFrame) -> pl.DataFrame:
    """A normal mark gets a row for each series of its study that its reader was shown, and for no other."""
    marks = frame.filter(IS_INCLUDED, finding=NORMAL).drop_nulls("reading")
    if marks.is_empty():
        return frame
    shown = ShownSeries.objects.filter(reading__in=marks["reading"].to_list(), series__held=False)
    keys = ["reading", "study"]
    spread = marks.drop(SERIES.keys() - keys).join(_frame(_cells(shown, SERIES), SERIES), on=keys)
    return pl.concat([frame, spread.select(frame.columns)]).unique(ORDER, keep="first").sort(ORDER)


def _split(frame: pl.DataFrame, splitter: Splitter | None) -> pl.Expr:
    if splitter is None or frame.is_empty():
        return pl.lit(None, pl.String)
    person = pl.coalesce("patient", "study_name")
    splits = {name: splitter.split_of(name) for name in frame.select(person).to_series().unique()}
    return person.replace_strict(splits, return_dtype=pl.String)
