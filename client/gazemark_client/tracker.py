"""What a driver provides. Drivers register under the entry point group `gazemark.trackers`."""

import importlib
import math
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from types import ModuleType
from typing import NamedTuple

now = time.perf_counter
"""The bridge's own clock, which nobody can set."""

LOST = (math.nan, math.nan)


class BridgeError(Exception):
    """A failure that the user can mend. Its message is shown as it is."""


class SetupError(BridgeError):
    """The driver's options do not fit the tracker. Trying again would only send more wrong gaze."""


class Sample(NamedTuple):
    time: float
    """Seconds on the tracker's clock."""
    x: float
    y: float
    """Fractions of the screen from its top-left corner; NaN when lost."""


@dataclass(frozen=True)
class Tracker:
    title: str
    samples: Callable[..., Iterator[Sample]]
    """Connects, and yields each sample as soon as it exists. Its keyword arguments become the command's options.

    After an OSError or a BridgeError it is called again. When it returns or raises a SetupError, the bridge ends.
    """
    synchronised: bool = False
    """Whether the driver gives times on the clock of `now`. Otherwise the bridge works them out from arrival times."""
    simulated: bool = False


def mean_of_valid(eyes: Iterable[tuple[float, float]]) -> tuple[float, float]:
    """Two valid eyes are averaged, one is used alone, and none is lost."""
    valid = [(x, y) for x, y in eyes if math.isfinite(x + y)]
    return (sum(x for x, _ in valid) / len(valid), sum(y for _, y in valid) / len(valid)) if valid else LOST


def pixel_size(screen: str) -> tuple[int, int]:
    width, _, height = screen.lower().partition("x")
    if not (width.isdecimal() and height.isdecimal() and int(width) and int(height)):
        raise BridgeError("Positions in pixels need the screen's size, as in --screen 1920x1080.")
    return int(width), int(height)


def import_extra(module: str, extra: str) -> ModuleType:
    try:
        return importlib.import_module(module)
    except (ImportError, RuntimeError) as error:
        raise BridgeError(f'{module} could not be loaded ({error}). Install "gazemark-client[{extra}]".') from error
