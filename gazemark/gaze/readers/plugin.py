"""What a file reader is given and what it returns. Readers register under the entry point group `gazemark.readers`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from gazemark.platform.errors import InputError
from gazemark.platform.table_layout import listed
from gazemark.studies.coordinates import Floats, Rect

Size = tuple[int, int]


@dataclass(frozen=True)
class Stimulus:
    """A stretch in which the tracker's software showed one picture."""

    start: float
    end: float
    name: str
    rect: Rect | None = None
    """None where the export does not give all of it."""
    corner: tuple[float, float] | None = None
    centre: tuple[float, float] | None = None
    """One of these two, where the export gives only that, and the picture was shown at its own size."""


@dataclass(frozen=True, eq=False)
class GazeFile:
    """A row for each sample, in the order of the file."""

    time: Floats
    """Seconds on the tracker's clock. Stamps may repeat, run backwards or be NaN."""
    points: Floats
    """(N, 2) pixels from the screen's top-left corner, NaN where lost."""
    screen_size: Size | None = None
    """As the file states it."""
    stimuli: Sequence[Stimulus] = ()


@dataclass(frozen=True)
class ReadOptions:
    screen_size: Size | None = None
    width_mm: float | None = None
    distance_mm: float | None = None
    part: str | None = None
    """Which recording, surface or stream, in a file that holds several."""
    within: Path | None = None
    """Files beside the one being read may be opened only inside this folder."""

    def size(self, path: Path, why: str, stated: Size | None = None) -> Size:
        """The screen's pixels as the user gave them, or else as the file states them."""
        if size := self.screen_size or stated:
            return size
        raise InputError(f"{path}: {why}. Supply the screen's size in pixels, as in --screen 1920x1080.")

    def fractions_to_pixels(self, path: Path, points: Floats, stated: Size | None = None) -> Floats:
        return points * self.size(path, "positions are fractions of the screen", stated)

    def choose(self, path: Path, kind: str, names: Sequence[str]) -> str:
        """The only one of a file's recordings, surfaces or streams, or the one that the user named."""
        if self.part in names or (self.part is None and len(names) == 1):
            return self.part or names[0]
        problem = f"holds {len(names)} {kind}s" if self.part is None else f'has no {kind} "{self.part}"'
        raise InputError(f'{path}: {problem}. Choose one of {listed(names)} with --part, or "part" in recording.json.')


@dataclass(frozen=True)
class Reader:
    title: str
    recognises: Callable[[Path, str], bool]
    """Given the path and the file's first lines, unzipped."""
    read: Callable[[Path, ReadOptions], GazeFile]
