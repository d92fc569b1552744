"""A first guess at a table's column mapping, for a person to check against the preview."""

from contextlib import suppress
from typing import Any

import numpy as np

from gazemark.gaze.readers.clock import unit_by_rate, unit_in_name
from gazemark.gaze.readers.columns import named
from gazemark.platform.errors import InputError
from gazemark.platform.tables import Table

GAZE = "(eye)?(gaze|por|pog|pointofregard|screen)?(point|pos|position)?"
UNIT = "(px|pixels?|norm|normalized|mm|deg)?"


def suggest_mapping(table: Table) -> dict[str, Any]:
    def find(*patterns: str) -> str | None:
        return named(table.layout, *patterns)

    def position(side: str, axis: str) -> str | None:
        return find(f"({side}){GAZE}{axis}{UNIT}", f"{GAZE}({side}){axis}{UNIT}", f"{GAZE}{axis}({side}){UNIT}")

    mapping: dict[str, Any] = {"time": find("time(stamp)?", r"\w*time(stamp)?\w*", "t")}
    if position("l|left", "x") and position("r|right", "x"):
        mapping |= {f"right_{axis}": position("r|right", axis) for axis in "xy"}
    side = "l|left" if "right_x" in mapping else "|l|left|r|right"
    mapping |= {axis: position(side, axis) or find(rf"\w*gaze\w*{axis}{UNIT}") for axis in "xy"}
    if (kind := find("type")) and (is_sample := (table.column(kind) == "SMP")).any():  # SMI mixes in its messages.
        mapping |= {"row_type": kind, "sample_type": "SMP"}
        table = table.where(is_sample)
    with suppress(InputError):
        if mapping["time"]:
            mapping["time_unit"] = unit_in_name(mapping["time"]) or unit_by_rate(table.numbers(mapping["time"]))
        if mapping["x"]:
            sizes = np.abs(table.numbers(mapping["x"]))
            mapping["unit"] = "fraction" if np.sum(sizes > 1.5) < np.sum((sizes > 0) & (sizes < 1)) else "pixels"
    return {key: value for key, value in mapping.items() if value}
