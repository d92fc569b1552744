from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from gazemark.datasets.models import Export
from gazemark.datasets.omissions import Omit
from gazemark.datasets.samples import Sample, Unfit, training_samples
from gazemark.datasets.snapshots import Snapshot
from gazemark.platform.progress import Progress


@dataclass(frozen=True)
class Package:
    """The folder that an export is written into, and what goes into it."""

    folder: Path
    export: Export
    snapshot: Snapshot
    omit: Omit
    progress: Progress

    @cached_property
    def classes(self) -> dict[str, int]:
        """Each finding's number, from 0."""
        return {name: index for index, name in enumerate(self.snapshot.summary["classes"])}

    def samples(self, unfit: Unfit | None = None) -> Iterator[Sample]:
        return training_samples(self.snapshot, self.omit, self.progress, unfit)

    def path(self, name: str) -> Path:
        """Its folders are made."""
        (path := self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        return path
