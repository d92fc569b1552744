"""What fusion takes from reviewers and what it gives."""

from dataclasses import dataclass
from typing import Any

from gazemark.speech.words import Mention
from gazemark.studies.coordinates import Voxel

GAZE_LOST = "The tracker had lost the eyes when this was said."
GAZE_OFF_IMAGE = "The reader was not looking at an image when this was said."
GAZE_AMBIGUOUS = "The gaze did not single out one place."


@dataclass(frozen=True)
class Label:
    """One asserted finding."""

    mentions: tuple[Mention, ...]
    """Every mention of it, in order of time."""
    stack: int
    """Index into the recording's stacks. An unplaced label names the one that was shown."""
    shown_slice: int
    """Where a reviewer should start to look."""
    point: Voxel | None
    confidence: float
    gaze_interval: tuple[float, float]
    raw_point: Voxel | None = None
    """The point before the tracker's offset was removed."""
    track: int = 0
    unplaced_because: str = ""
    """A sentence for the reviewer."""

    @property
    def description(self) -> dict[str, Any]:
        """What the mentions say together. Of each detail, the first that was given counts."""
        mentions = self.mentions
        return {
            "finding": mentions[0].finding,
            "code": mentions[0].code,
            "uncertain": all(mention.uncertain for mention in mentions),
            "side": next((mention.side for mention in mentions if mention.side), ""),
            "location": next((mention.location for mention in mentions if mention.location), ""),
            "size_mm": next((mention.size_mm for mention in mentions if mention.size_mm), None),
        }


@dataclass(frozen=True)
class Correction:
    """Where a reviewer put, or agreed to leave, the finding that was named at `time`."""

    time: float
    stack: int
    point: Voxel
