"""Vendors' column names, which change in small ways from one version of their software to the next."""

import re
from pathlib import Path

from gazemark.gaze.readers.plugin import ReadOptions
from gazemark.platform.table_layout import Layout, column_key, layouts
from gazemark.platform.tables import Table


def named(layout: Layout, *patterns: str) -> str | None:
    """The column that fits the earliest pattern. Patterns see names in lower case, with letters and digits only."""
    bare = [column_key(name).replace("_", "") for name in layout.names]
    for pattern in map(re.compile, patterns):
        for name, key in zip(layout.names, bare, strict=True):
            if pattern.fullmatch(key):
                return name
    return None


def header_with(head: str, pattern: str) -> Layout | None:
    """The first line that has a column of this pattern."""
    headers = (layout for layout in layouts(head) if layout.separator != " " and layout.could_be_header)
    return next((layout for layout in headers if named(layout, pattern)), None)


def one_recording(path: Path, table: Table, column: str | None, options: ReadOptions) -> Table:
    """The rows of the chosen recording, in an export that may hold several."""
    if column is None:
        return table
    cells = table.column(column)
    names = cells.filter(cells != "").unique(maintain_order=True).to_list()
    return table.where(cells == options.choose(path, "recording", names)) if len(names) > 1 else table
