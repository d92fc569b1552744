"""Tobii's screen trackers, through the Tobii Pro SDK."""

import queue
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from gazemark_client.tracker import BridgeError, Sample, Tracker, import_extra, mean_of_valid, now

SILENCE_SECONDS = 5


def samples(serial: str = "") -> Iterator[Sample]:
    """Calibrate in Tobii Pro Eye Tracker Manager first. With several trackers, name one with --serial."""
    sdk = import_extra("tobii_research", "tobii")
    trackers = sdk.find_all_eyetrackers()
    found = [tracker for tracker in trackers if serial in ("", tracker.serial_number)]
    if len(found) != 1:
        seen = ", ".join(tracker.serial_number for tracker in trackers) or "none"
        raise BridgeError(f"found {len(found)} trackers that fit. Name one with --serial. Trackers seen: {seen}.")
    records: queue.SimpleQueue[dict[str, Any]] = queue.SimpleQueue()

    def keep(record: dict[str, Any]) -> None:
        records.put(record)

    try:
        found[0].subscribe_to(sdk.EYETRACKER_GAZE_DATA, keep, as_dictionary=True)
        while True:
            record = records.get(timeout=SILENCE_SECONDS)
            age = (sdk.get_system_time_stamp() - record["system_time_stamp"]) / 1e6
            sides = (side for side in ("left", "right") if record[f"{side}_gaze_point_validity"])
            yield Sample(now() - age, *mean_of_valid(record[f"{side}_gaze_point_on_display_area"] for side in sides))
    except (queue.Empty, sdk.EyeTrackerConnectionFailedError) as error:
        raise BridgeError("the tracker has gone silent.") from error
    finally:
        with suppress(sdk.EyeTrackerConnectionFailedError):
            found[0].unsubscribe_from(sdk.EYETRACKER_GAZE_DATA, keep)


TRACKER = Tracker("Tobii Pro", samples, synchronised=True)
