"""What scripts save from the Tobii Pro SDK and the older Analytics SDK: fractions of the screen, eye by eye."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from gazemark.gaze.readers.clock import to_seconds
from gazemark.gaze.readers.columns import header_with, named
from gazemark.gaze.readers.eyes import combine_eyes, eye_in, without_value
from gazemark.gaze.readers.plugin import GazeFile, Reader, ReadOptions
from gazemark.platform.errors import InputError
from gazemark.platform.table_layout import Layout
from gazemark.platform.tables import Table, read_table
from gazemark.platform.textfiles import head_text
from gazemark.studies.coordinates import Floats

POSITION = "(left|right)(gazepoint)?ondisplayarea[x0]?|[lr]gazepos2dx"
PAIR = r"^[(\[]?\s*([^,\s]*)[,\s]+([^,\s)\]]*)\s*[)\]]?$"


def read(path: Path, options: ReadOptions) -> GazeFile:
    layout = header_with(head_text(path), POSITION)
    assert layout, "recognised by it"
    clocks = [
        name for pattern in ("devicetimestamp", "systemtimestamp", r"time\S*") if (name := named(layout, pattern))
    ]
    eyes = [columns for side in ("left", "right") if "x" in (columns := _eye_columns(layout, side))]
    table = read_table(path, only=[*clocks, *(name for columns in eyes for name in columns.values())], layout=layout)
    clock = next((name for name in clocks if not np.isnan(table.numbers(name)).all()), None)
    if clock is None:
        raise InputError(f"{path}: has no time stamps. Save device_time_stamp or system_time_stamp with the gaze.")
    points = combine_eyes(*(_eye(table, columns) for columns in eyes))
    if np.count_nonzero(np.abs(points) > 10) > np.count_nonzero(np.abs(points) <= 10):
        raise InputError(f'{path}: its positions are not the SDK\'s fractions. Supply a column mapping with "unit".')
    return GazeFile(to_seconds(path, clock, table.numbers(clock)), options.fractions_to_pixels(path, points))


def _eye_columns(layout: Layout, side: str) -> dict[str, str]:
    patterns = {
        "x": f"{side}(gazepoint)?ondisplayarea[x0]?|{side[0]}gazepos2dx",
        "y": f"{side}(gazepoint)?ondisplayarea[y1]|{side[0]}gazepos2dy",
        "flag": f"{side}gazepointvalid(ity)?",
        "code": f"{side[0]}validity",
    }
    return {role: name for role, pattern in patterns.items() if (name := named(layout, pattern))}


def _eye(table: Table, columns: dict[str, str]) -> Floats:
    valid: NDArray[np.bool_] | bool = True
    if "flag" in columns:
        valid = table.flags(columns["flag"])
    elif "code" in columns:
        valid = table.numbers(columns["code"]) <= 1  # Of the codes 0 to 4, Tobii advises trusting 0 and 1.
    if "y" in columns:
        return without_value(eye_in(table, columns["x"], columns["y"], valid), -1)
    return eye_in(_split_pairs(table, columns["x"]), "x", "y", valid)


def _split_pairs(table: Table, name: str) -> Table:
    """The cells `(x, y)` as a table of two columns."""
    cells = table.column(name)
    table.refuse(((cells != "") & ~cells.str.contains(PAIR)).to_numpy(), name, "is not a pair (x, y)")
    halves = [cells.str.extract(PAIR, half + 1).fill_null("").alias(str(half)) for half in range(2)]
    return Table(table.path, replace(table.layout, names=("x", "y")), table.cells.select("line").with_columns(halves))


READER = Reader("Tobii SDK data", lambda path, head: header_with(head, POSITION) is not None, read)
