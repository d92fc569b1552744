"""Delimited text as people really save it: any separator, decimal commas, titles, blank rows, gzip."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from gazemark.platform.errors import InputError
from gazemark.platform.table_layout import Layout, column_key, find_layout, listed
from gazemark.platform.textfiles import BLOCK_CHARACTERS, text_blocks

MAX_ROWS = 30_000_000
MAX_CELLS = 200_000_000
MISSING = ["", ".", "-", "na", "n/a", "#n/a", "nan", "-nan", "-nan(ind)", "none", "null"]
TRUE = ["1", "1.0", "1,0", "true", "yes", "y", "valid"]
FALSE = ["", "0", "0.0", "0,0", "false", "no", "n", "invalid"]
LINE, OVERFLOW = "line", "overflow"


@dataclass(frozen=True, eq=False)
class Table:
    """Columns are found by name, whatever their case and spacing. Errors name the file, the line and the value."""

    path: Path
    layout: Layout
    cells: pl.DataFrame
    """Stripped text under each column's position, and the line of each row."""

    def __len__(self) -> int:
        return self.cells.height

    def has(self, name: str) -> bool:
        return column_key(name) in self.layout.keys

    def column(self, name: str) -> pl.Series:
        positions = [index for index, key in enumerate(self.layout.keys) if key == column_key(name)]
        if not positions:
            raise InputError(f"{self.path}: has no column {name}. Its columns are {listed(self.layout.names)}.")
        first, *others = (self.cells[str(position)] for position in positions)
        if not all(first.equals(other) for other in others):
            raise InputError(f"{self.path}: has {len(positions)} different columns named {name}.")
        return first

    def texts(self, name: str) -> list[str]:
        """An empty cell is an empty string."""
        cells = self.column(name)
        self.refuse(cells.str.contains("\ufffd|\0").to_numpy(), name, "is not UTF-8 text. Save the file as UTF-8")
        return cells.to_list()

    def numbers(self, name: str, complete: bool = False) -> NDArray[np.float64]:
        """An empty cell is NaN, or an error if the column must be `complete`."""
        cells = self.column(name)
        if self._has_decimal_commas and not cells.str.contains(",", literal=True).any():
            self._refuse_if_ambiguous(cells, name, ".")
        values = cells.cast(pl.Float64, strict=False)
        if (values.is_null() & (cells != "")).any():
            missing = cells.str.to_lowercase().is_in(MISSING)
            values = self._plainly_spelled(cells, name).cast(pl.Float64, strict=False)
            self.refuse((values.is_null() & ~missing).to_numpy(), name, "is not a number")
        numbers = values.to_numpy(writable=True)
        self.refuse(np.isinf(numbers), name, "is not a finite number")
        if complete:
            self.refuse(np.isnan(numbers), name, "must be a number")
        return numbers

    def integers(self, name: str) -> list[int | None]:
        """An empty cell is None."""
        numbers = self.numbers(name)
        self.refuse(np.nan_to_num(numbers) % 1 != 0, name, "is not a whole number")
        return [None if np.isnan(number) else int(number) for number in numbers]

    def flags(self, name: str) -> NDArray[np.bool_]:
        """An empty cell is false."""
        cells = self.column(name).str.to_lowercase()
        self.refuse(~cells.is_in(TRUE + FALSE).to_numpy(), name, "is neither true nor false")
        return cells.is_in(TRUE).to_numpy()

    def where(self, keep: NDArray[np.bool_] | pl.Series) -> "Table":
        return Table(self.path, self.layout, self.cells.filter(keep))

    def error(self, row: int, cause: str) -> InputError:
        return InputError(f"{self.path}, line {self.cells[LINE][row]}: {cause}")

    def refuse(self, wrong: NDArray[np.bool_], name: str, cause: str) -> None:
        """Raise for the first wrong row, as in `line 7: x "abc" is not a number.`"""
        if wrong.any():
            row = int(wrong.argmax())
            value = self.column(name)[row]
            raise self.error(row, f'{name} "{value[:60]}" {cause}.' if value else f"{name} is empty, but {cause}.")

    @cached_property
    def _has_decimal_commas(self) -> bool:
        return self._shows_decimals(",")

    def _shows_decimals(self, mark: str) -> bool:
        """Whether some cell near the top uses this mark in a way that cannot be a thousands mark."""
        cells = pl.concat(self.cells.head(2000).drop(LINE).get_columns())
        return bool((cells.str.contains(rf"^-?\d+[{mark}]\d+$") & ~cells.str.contains(_grouped(mark))).any())

    def _refuse_if_ambiguous(self, cells: pl.Series, name: str, mark: str) -> None:
        marked = cells.str.contains(mark, literal=True)
        if cells.filter(marked).str.contains(_grouped(mark)).all() and not _has_thousands(cells, mark):
            cause = f'is ambiguous: "{mark}" could mark decimals or thousands. Save numbers without thousands marks'
            self.refuse(marked.to_numpy(), name, cause)

    def _plainly_spelled(self, cells: pl.Series, name: str) -> pl.Series:
        cells = cells.str.replace("\u2212", "-", literal=True)
        cells = _without_groups(cells, r"\s'")
        for mark in ",.":
            if _has_thousands(cells, mark):
                cells = _without_groups(cells, mark)
        if not cells.str.contains(",", literal=True).any():
            return cells
        if not self._has_decimal_commas or self._shows_decimals("."):
            self._refuse_if_ambiguous(cells, name, ",")
        return cells.str.replace(",", ".", literal=True)


def read_table(
    path: Path,
    required: Sequence[str] = (),
    *,
    only: Sequence[str] | None = None,
    layout: Layout | None = None,
    max_rows: int = MAX_ROWS,
) -> Table:
    """Read the table whose header names the `required` columns.

    `only` keeps just those further columns, which saves memory on wide exports. A `layout` replaces the search for
    the header.
    """
    layout = layout or find_layout(path, required)
    wanted = {column_key(name) for name in (*required, *(layout.names if only is None else only))}
    kept = [str(index) for index, key in enumerate(layout.keys) if key in wanted]
    max_rows = min(max_rows, MAX_CELLS // max(len(kept), 1))
    frames, line = [], layout.lines_above + 1
    for block in _row_blocks(path, layout):
        lines = block.count("\n")
        if line + lines - layout.lines_above - 1 > max_rows:
            raise InputError(f"{path}: has more than {max_rows:,} rows. Split it.")
        frames.append(_parse_block(path, block, layout, kept, line))
        line += lines
    return Table(path, layout, pl.concat(frames or [_parse_block(path, "", layout, kept, line)]))


def read_first_rows(path: Path, layout: Layout) -> Table:
    """The top of a table, for a preview."""
    kept = [str(index) for index in range(len(layout.names))]
    block = next(_row_blocks(path, layout), "")
    return Table(path, layout, _parse_block(path, block, layout, kept, layout.lines_above + 1))


def _row_blocks(path: Path, layout: Layout) -> Iterator[str]:
    """The lines below the header, in blocks that do not end inside a quoted cell."""
    skip, open_block = layout.lines_above, ""
    for block in text_blocks(path):
        if skip:
            *skipped, block = block.split("\n", skip)
            skip -= len(skipped)
        block, open_block = open_block + block, ""
        if block.count('"') % 2 and len(block) < 2 * BLOCK_CHARACTERS:
            open_block = block
        elif block and not skip:
            yield block
    if open_block:
        yield open_block


def _parse_block(path: Path, block: str, layout: Layout, kept: list[str], first_line: int) -> pl.DataFrame:
    names = [*map(str, range(len(layout.names))), OVERFLOW]
    is_quoted = block.startswith('"') or f'{layout.separator}"' in block or '\n"' in block
    try:
        frame = pl.read_csv(
            f"{layout.separator.join(names)}\n{block}".encode(),
            separator=layout.separator,
            columns=[*kept, OVERFLOW],
            infer_schema=False,
            quote_char='"' if is_quoted else None,
            truncate_ragged_lines=True,
        )
    except pl.exceptions.PolarsError as error:
        raise InputError(f"{path}: a quotation mark in or after line {first_line} is never closed.") from error
    frame = frame.select(pl.all().fill_null("").str.strip_chars()).with_row_index(LINE, first_line)
    if is_quoted:
        breaks = pl.sum_horizontal(pl.col(kept).str.count_matches("\n", literal=True))
        frame = frame.with_columns(pl.col(LINE) + breaks.cum_sum() - breaks)
    is_rule = pl.all_horizontal(pl.col(kept).str.strip_chars("-=_") == "")
    is_header = pl.all_horizontal(pl.col(name) == layout.names[int(name)] for name in kept)
    is_comment = pl.col(kept[0]).str.starts_with("# ") if kept[0] == "0" else pl.lit(False)
    frame = frame.filter(~(is_rule | is_header | is_comment))
    if (long_lines := frame.filter(pl.col(OVERFLOW) != "")[LINE]).len():
        raise InputError(
            f"{path}, line {long_lines[0]}: has more cells than the header. "
            f'Put quotation marks around values that contain "{layout.separator}".'
        )
    return frame.drop(OVERFLOW)


def _grouped(mark: str) -> str:
    return rf"^-?[1-9]\d{{0,2}}([{mark}]\d{{3}})+$"


def _has_thousands(cells: pl.Series, mark: str) -> bool:
    """A decimal mark is never followed by another mark."""
    return bool(cells.str.contains(rf"[{mark}]\d{{3}}[,.]\d").any())


def _without_groups(cells: pl.Series, mark: str) -> pl.Series:
    is_grouped = cells.str.contains(_grouped(mark).replace("+$", rf"+([^{mark}\d]\d*)?$"))
    return cells.str.replace_all(f"[{mark}]", "").zip_with(is_grouped, cells)
