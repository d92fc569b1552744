"""The register of what workers can do."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from gazemark.platform.models import Job
from gazemark.platform.progress import Progress

Handler = Callable[[Job, Progress], Any]


class Queue(StrEnum):
    DEFAULT = "default"
    SPEECH = "speech"
    LIVE = "live"
    """Short work that a person is waiting for, which must not stand behind an hour of audio."""


@dataclass(frozen=True)
class Kind:
    handler: Handler
    title: str
    queue: Queue
    discard_input: Callable[[Job], None] | None
    sees_identity: bool


KINDS: dict[str, Kind] = {}
UPKEEP: list[Callable[[], None]] = []


def job(
    kind: str,
    title: str,
    *,
    queue: Queue = Queue.DEFAULT,
    discard_input: Callable[[Job], None] | None = None,
    sees_identity: bool = False,
) -> Callable[[Handler], Handler]:
    """Register a handler, which must be safe to run twice. What it returns is the job's result, as JSON.

    `discard_input` is called however the job ends, so such a job cannot be retried.
    With `sees_identity`, the text of an unexpected exception is kept out of the log.
    """

    def register(handler: Handler) -> Handler:
        KINDS[kind] = Kind(handler, title, queue, discard_input, sees_identity)
        return handler

    return register


def upkeep(chore: Callable[[], None]) -> Callable[[], None]:
    """Register a short chore that every worker runs every few seconds, perhaps two at once."""
    UPKEEP.append(chore)
    return chore
