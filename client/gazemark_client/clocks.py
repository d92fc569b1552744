"""A sample's time passes through three clocks: the tracker's, this machine's and the server's."""

import bisect
import statistics
from collections.abc import Sequence
from typing import NamedTuple

MOST_DRIFT = 1e-3
"""Seconds a second by which two clocks may part. Real ones stay under a tenth of that."""
JUMP = 0.5


class TrackerClock:
    """From the tracker's stamps to this machine's clock.

    Delays only ever add to arrival time less stamp, so the offset is the lower edge of those differences. The edge may
    rise as fast as clocks drift, which follows a slow tracker and ignores stalls.
    """

    LONGEST_BACKLOG = 3.0

    def __init__(self, synchronised: bool = False) -> None:
        self._synchronised = synchronised
        self._stamp, self._offset = 0.0, float("inf")
        self._late_since: float | None = None

    def convert(self, stamps: Sequence[float], arrivals: Sequence[float]) -> list[float]:
        offsets = [self._follow(stamp, arrival) for stamp, arrival in zip(stamps, arrivals, strict=True)]
        # A quick sample also corrects the delayed ones before it, unless the tracker's clock jumped in between.
        for index in reversed(range(len(stamps) - 1)):
            step = stamps[index + 1] - stamps[index]
            if abs(step) < JUMP:
                offsets[index] = min(offsets[index], offsets[index + 1] + MOST_DRIFT * abs(step))
        return [stamp + self._unless_known(offset) for stamp, offset in zip(stamps, offsets, strict=True)]

    def _follow(self, stamp: float, arrival: float) -> float:
        edge = self._offset + MOST_DRIFT * max(stamp - self._stamp, 0)
        if arrival - stamp < edge + JUMP:
            self._late_since = None
        elif self._late_since is None:
            self._late_since = arrival
        # A backlog drains at once. Samples that stay late come from a clock that stood still.
        stood_still = self._late_since is not None and arrival - self._late_since > self.LONGEST_BACKLOG
        started_again = stamp < self._stamp - JUMP
        self._stamp = stamp
        self._offset = arrival - stamp if stood_still or started_again else min(edge, arrival - stamp)
        return self._offset

    def _unless_known(self, offset: float) -> float:
        """For a synchronised driver, a small offset is the tracker's latency. A large one shows a foreign clock."""
        return 0.0 if self._synchronised and -0.005 < offset < JUMP else offset


class _Measure(NamedTuple):
    local: float
    offset: float
    round_trip: float

    def agrees_with(self, other: "_Measure") -> bool:
        slack = (self.round_trip + other.round_trip) / 2 + MOST_DRIFT * abs(self.local - other.local) + 0.001
        return abs(self.offset - other.offset) <= slack


class ServerClock:
    """From this machine's clock to the server's: a line through the quickest round trips around the time asked for.

    Samples kept through an outage so get the offset between the measures before and after it.
    """

    PERIOD = 10.0
    """Seconds of which only the quickest round trip is kept."""

    def __init__(self) -> None:
        self._measures: list[_Measure] = []
        self._period_start = 0.0

    def measure(self, sent: float, server_time: float, received: float) -> None:
        middle = (sent + received) / 2
        new = _Measure(middle, server_time - middle, received - sent)
        if not self._measures or middle - self._period_start > self.PERIOD or not new.agrees_with(self._measures[-1]):
            self._measures.append(new)
            self._period_start = middle
        elif new.round_trip < self._measures[-1].round_trip:
            self._measures[-1] = new

    def offset_and_drift(self, local: float) -> tuple[float, float]:
        place = bisect.bisect(self._measures, local, key=lambda measure: measure.local)
        around = self._measures[max(0, min(place - 3, len(self._measures) - 6)) : place + 3]
        nearest = min(around, key=lambda measure: abs(measure.local - local))
        around = [measure for measure in around if measure.agrees_with(nearest)]
        quickest = min(around, key=lambda measure: measure.round_trip)
        good = [measure for measure in around if measure.round_trip <= 2 * quickest.round_trip + 0.002]
        if good[-1].local - good[0].local < self.PERIOD:
            return quickest.offset, 0.0
        drift, offset = statistics.linear_regression(
            [measure.local - local for measure in good], [measure.offset for measure in good]
        )
        return offset, drift
