"""recording.json, which names the parts of a recording folder."""

from typing import Literal

from pydantic import Field, field_validator

from gazemark.gaze.readers.documents import Document
from gazemark.gaze.readers.mapping import Mapping

MANIFEST = "recording.json"
VERSION = 1
AS_WRITTEN = Mapping(time_unit="s", unit="pixels", lost_values=())
"""The mapping of the gaze that Gazemark writes, which leaves nothing to doubt."""


class ScreenEntry(Document):
    width_px: int = Field(gt=0, le=100_000)
    height_px: int = Field(gt=0, le=100_000)
    width_mm: float = Field(gt=0)
    distance_mm: float = Field(gt=0)


class TargetEntry(Document):
    start: float
    end: float
    x: float
    y: float


class TrackEntry(Document):
    gaze: str = Field(min_length=1)
    screen: ScreenEntry
    mapping: Mapping | None = None
    part: str | None = None
    gaze_start: float | None = None
    source: str | None = Field(None, min_length=1, max_length=60)
    targets: tuple[TargetEntry, ...] = ()

    @property
    def is_exported(self) -> bool:
        """A live reading may have had a screen whose tracker stopped early or never connected."""
        return self.mapping == AS_WRITTEN


class Manifest(TrackEntry):
    version: int = VERSION
    displays: str | None = None
    stimuli: dict[str, str] = {}
    stimulus_layout: Literal["fit", "fill", "centre"] | None = None
    audio: str | None = None
    audio_start: float = 0.0
    simulated: bool = False
    further_screens: tuple[TrackEntry, ...] = Field((), max_length=15)

    @field_validator("version")
    @classmethod
    def _is_known(cls, version: int) -> int:
        if version != VERSION:
            raise ValueError(f"is {version}, but this release of Gazemark reads version {VERSION}")
        return version

    @property
    def tracks(self) -> tuple[TrackEntry, ...]:
        return (self, *self.further_screens)
