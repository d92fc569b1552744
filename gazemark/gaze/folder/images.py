"""From the `image`, `series` and `phase` of a display to the stack that it showed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from gazemark.gaze.readers.paths import named_path, refuse_links_out
from gazemark.platform.errors import InputError
from gazemark.platform.table_layout import listed
from gazemark.studies.stack import Stack

OpenImage = Callable[[Path], Sequence[Stack]]
FindStudy = Callable[[str], Sequence[Stack]]
"""The stacks of the project's study with this name; none if there is no such study."""


@dataclass(frozen=True)
class ImageSource:
    """Where one of a recording's stacks comes from."""

    name: str
    """The `image` as the folder writes it."""
    path: Path | None = None
    """None where the name is that of a study of the project."""
    series: int | None = None
    phase: int = 0
    patient: str = ""


class ImageShelf:
    """Opens each image once, and numbers the stacks in the order in which they are first asked for."""

    def __init__(self, folder: Path, within: Path | None, open_image: OpenImage, find_study: FindStudy | None) -> None:
        self.stacks: list[Stack] = []
        self.sources: list[ImageSource] = []
        self._folder, self._within, self._open_image, self._find_study = folder, within, open_image, find_study
        self._by_name: dict[str, tuple[Path | None, Sequence[Stack]]] = {}
        self._by_path: dict[Path, Sequence[Stack]] = {}
        self._indices: dict[int, int] = {}

    def is_file(self, name: str) -> bool:
        return named_path(self._folder, name, self._within).is_file()

    def index(self, name: str, series: int | None = None, phase: int | None = None, patient: str = "") -> int:
        if name not in self._by_name:
            self._by_name[name] = self._open(name)
        path, stacks = self._by_name[name]
        stack = _choose(name, stacks, series, phase or 0)
        if id(stack) not in self._indices:
            self._indices[id(stack)] = len(self.stacks)
            self.stacks.append(stack)
            self.sources.append(
                ImageSource(name, path, stack.number, stack.phase, getattr(stack, "patient", "") or patient)
            )
        return self._indices[id(stack)]

    def _open(self, name: str) -> tuple[Path | None, Sequence[Stack]]:
        path = named_path(self._folder, name, self._within)
        if not path.exists():
            if self._find_study is None:
                raise InputError(f'the image "{name}" does not exist.')
            if stacks := self._find_study(name):
                return None, stacks
            raise InputError(f'the image "{name}" is neither a file nor a study of the project.')
        if path not in self._by_path:
            if self._within and path.is_dir():
                refuse_links_out(path, self._within)
            self._by_path[path] = self._open_image(path)
        return path, self._by_path[path]


def _choose(name: str, stacks: Sequence[Stack], series: int | None, phase: int) -> Stack:
    numbers = list(dict.fromkeys(stack.number for stack in stacks))
    if series is None and len(numbers) > 1 and None not in numbers:
        raise InputError(f'"{name}" holds the series {listed(numbers)}. Say which was shown, in a series column.')
    if series is not None and series not in numbers:
        holds = "no numbered series" if numbers == [None] else listed(numbers)
        raise InputError(f'"{name}" has no series {series}. It holds {holds}.')
    phases = [stack for stack in stacks if stack.number == series or len(numbers) == 1]
    chosen = [stack for stack in phases if stack.phase == phase]
    if not chosen:
        raise InputError(f'"{name}" has no phase {phase}. The phases of that series are 0 to {len(phases) - 1}.')
    if len(chosen) > 1:
        raise InputError(f'"{name}" holds {len(chosen)} series with that number. Put each in a folder of its own.')
    return chosen[0]
