"""A CSV that says what image files cannot: whose they are, and where their known lesions lie."""

import re
import shutil
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import numpy as np

from gazemark.platform.errors import InputError
from gazemark.platform.table_layout import find_layout
from gazemark.platform.tables import LINE, Table, read_table
from gazemark.studies import limits
from gazemark.studies.privacy.pseudonyms import PLACEHOLDER
from gazemark.studies.sources.files import FileError, NotAnImageError, SourceFile

COLUMNS = {
    "file": ("file", "image", "path", "filename", "file_name", "file_path", "image_path", "image_id"),
    "patient": ("patient", "patient_id", "patientid", "subject", "subject_id"),
    "study": ("study", "study_id"),
    "mask": ("mask", "mask_path", "mask_file", "segmentation"),
    "label": ("finding", "label", "keyword", "class", "class_name"),
    "x_min": ("x_min", "xmin"),
    "y_min": ("y_min", "ymin"),
    "x_max": ("x_max", "xmax"),
    "y_max": ("y_max", "ymax"),
    "slice_min": ("slice_min", "z_min", "zmin", "slice"),
    "slice_max": ("slice_max", "z_max", "zmax", "slice"),
}
CORNERS = ("x_min", "y_min", "x_max", "y_max")
ROUNDED_ID = re.compile(r"\d([.,]\d+)?E\+\d+", re.IGNORECASE)
NOT_A_MANIFEST = "a table without a column `file` and a column `patient`, `study`, `mask` or `x_min`"

Cell = TypeVar("Cell")


@dataclass(frozen=True)
class Row:
    line: int
    file: str
    patient: str
    study: str
    modality: str
    description: str
    mask: str
    label: str
    series: int | None
    phase: int | None
    slice_min: int | None
    slice_max: int | None
    corners: tuple[float, ...] | None
    """The box's least x and y, then its greatest."""


def read_manifest(source: SourceFile) -> list[Row]:
    """Raises NotAnImageError for some other table, and FileError, which quotes no cell, for a faulty manifest."""
    if source.size > limits.TABLE_BYTES:
        raise NotAnImageError(f"a table of over {limits.TABLE_BYTES // limits.MIB} MiB")
    with source.reading("it could not be read"), source.open() as file:
        scratch = tempfile.TemporaryDirectory()
        path = Path(scratch.name, "manifest.csv")
        with path.open("wb") as copy:
            shutil.copyfileobj(file, copy)
    with scratch:
        try:
            return _rows(_table(path))
        except InputError as error:
            cause = re.sub(r' ".*"(?= is )', "", str(error).removeprefix(str(path)), flags=re.DOTALL)
            raise FileError(source, cause.strip(":,. ")) from None


def _table(path: Path) -> Table:
    for name in COLUMNS["file"]:
        try:
            layout = find_layout(path, [name])
        except InputError:
            continue
        if any(alias in layout.keys for key in ("patient", "study", "mask", "x_min") for alias in COLUMNS[key]):
            return read_table(path, layout=layout, max_rows=limits.MANIFEST_ROWS)
    raise NotAnImageError(NOT_A_MANIFEST)


def _rows(table: Table) -> list[Row]:
    def named(key: str) -> str | None:
        return next((name for name in COLUMNS.get(key, (key,)) if table.has(name)), None)

    def column(key: str, read: Callable[[str], list[Cell]], blank: Cell) -> list[Cell]:
        return read(name) if (name := named(key)) else [blank] * len(table)

    corners: list[tuple[float, ...] | None] = [None] * len(table)
    if any(names := [named(key) for key in CORNERS]):
        if not all(names):
            raise InputError(f"a box needs all of the columns {', '.join(CORNERS)}")
        values = np.column_stack([table.numbers(str(name)) for name in names])
        given = ~np.isnan(values)
        if (partial := given.any(axis=1) & ~given.all(axis=1)).any():
            raise table.error(int(partial.argmax()), "the box lacks a corner")
        corners = [tuple(box) if whole else None for box, whole in zip(values.tolist(), given[:, 0], strict=True)]
    files, patients, studies, *texts = (
        column(key, table.texts, "") for key in ("file", "patient", "study", "modality", "description", "mask", "label")
    )
    for row, cell in enumerate(patients):
        if ROUNDED_ID.fullmatch(cell):
            raise table.error(row, "a spreadsheet has rounded the patient's id, as in 1.23E+11. Save it as text")
    numbers = [column(key, table.integers, None) for key in ("series", "phase", "slice_min", "slice_max")]
    columns = (
        table.cells[LINE].to_list(),
        files,
        map(_identifier, patients),
        map(_identifier, studies),
        *texts,
        *numbers,
        corners,
    )
    rows = (Row(*cells) for cells in zip(*columns, strict=True))
    return [row for row in rows if row.file]


def _identifier(cell: str) -> str:
    """A column of whole numbers with a gap in it is often saved as 106494.0."""
    return "" if PLACEHOLDER.fullmatch(cell) else re.sub(r"^(\d+)[.,]0$", r"\1", cell)
