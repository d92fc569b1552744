"""A driver, run on a thread of its own so that each sample's arrival is timed at once."""

import logging
import math
import threading
from collections import deque
from collections.abc import Mapping
from typing import Any

from gazemark_client.clocks import TrackerClock
from gazemark_client.tracker import LOST, BridgeError, Sample, SetupError, Tracker, now

logger = logging.getLogger(__name__)

RETRY_SECONDS = 1.0


class Feed:
    def __init__(self, tracker: Tracker, options: Mapping[str, Any], latency: float = 0.0) -> None:
        self._tracker, self._options, self._latency = tracker, options, latency
        self._clock = TrackerClock(tracker.synchronised)
        self._arrived: deque[tuple[Sample, float]] = deque()
        self._stopping = threading.Event()
        self.has_begun = threading.Event()
        """Set by the first sample, or by the end."""
        self.has_ended = False
        self.failure: Exception | None = None
        threading.Thread(target=self._run, daemon=True).start()

    def take(self) -> list[Sample]:
        """The samples since the last call, on this machine's clock."""
        batch = [self._arrived.popleft() for _ in range(len(self._arrived))]
        times = self._clock.convert([sample.time for sample, _ in batch], [arrival for _, arrival in batch])
        return [
            Sample(time - self._latency, *((x, y) if math.isfinite(x + y) else LOST))
            for time, ((_, x, y), _) in zip(times, batch, strict=True)
        ]

    def stop(self) -> None:
        self._stopping.set()

    def _run(self) -> None:
        try:
            self._follow_tracker()
        except Exception as error:
            self.failure = error
        self.has_ended = True
        self.has_begun.set()

    def _follow_tracker(self) -> None:
        is_away = False
        while not self._stopping.is_set():
            try:
                for sample in self._tracker.samples(**self._options):
                    arrival = now()
                    if self._stopping.is_set():
                        return
                    if math.isfinite(sample.time):
                        self._arrived.append((sample, arrival))
                    self.has_begun.set()
                    if is_away:
                        logger.info("The tracker is back.")
                        is_away = False
                return
            except (OSError, BridgeError) as error:
                if not self.has_begun.is_set() or isinstance(error, SetupError):
                    raise BridgeError(f"{self._tracker.title}: {error}") from error
                if not is_away:
                    logger.warning("Lost the tracker (%s). Trying again.", error)
                is_away = True
                self._stopping.wait(RETRY_SECONDS)
