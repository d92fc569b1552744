"""Gaze and mentions become labels. docs/fusion.md describes both methods."""

from collections.abc import Sequence

import numpy as np

from gazemark.annotations.fusion.default import label_by_default
from gazemark.annotations.fusion.paper import label_by_paper
from gazemark.annotations.label import Correction, Label
from gazemark.gaze.recording import Recording
from gazemark.platform.errors import InputError
from gazemark.speech.words import Mention

VERSIONS = {"default": "1", "paper": "1"}
"""Raise a method's version whenever its labels change, since provenance records it."""


def fuse(
    recording: Recording, mentions: Sequence[Mention], method: str = "default", corrections: Sequence[Correction] = ()
) -> list[Label]:
    """Labels for the asserted mentions, in order of time. Mentions are on the recording's clock."""
    if method not in VERSIONS:
        raise InputError(f"There is no fusion method '{method}'. Choose one of: {', '.join(VERSIONS)}.")
    asserted = sorted((mention for mention in mentions if not mention.negated), key=lambda m: m.keyword.start)
    if not asserted:
        return []
    if not recording.views:
        raise InputError("Findings were dictated, but the reading shows no image.")
    if method == "paper":
        return label_by_paper(recording, asserted)
    denials = np.sort([mention.keyword.start for mention in mentions if mention.negated])
    return label_by_default(recording, asserted, denials, corrections)
