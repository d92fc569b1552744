"""A replayed Gazepoint, the real bridge, the server, the reading room in Chromium, and Whisper."""

import json
import signal
import subprocess

import numpy as np
import pytest

from tests.browser import reading_room as room
from tests.browser.test_room import NODULE, SENTENCE, chromium_flags, nodule_on_page  # noqa: F401
from tests.client.gazepoint_server import LiveReplay, gazepoint_control
from tests.client.receiver import BRIDGE


def test_a_gazepoint_stream_whose_clock_is_5_s_off_ends_as_a_label(server, open_page, shared_data):
    work = room.assign(server, room.project_with(server, shared_data / "volumes/chest_ct_LIDC-IDRI-0001.zip"))
    page, tracker, frames = open_page(work.reader), LiveReplay(shared_data), []
    page.on("websocket", lambda socket: socket.on("framereceived", lambda frame: frames.append(json.loads(frame))))
    room.enter(page, work)
    room.follow_targets(page, tracker.look)
    with gazepoint_control(tracker) as port:
        command = [*BRIDGE, "gazepoint", f"--server={server.url}", f"--code={room.pair(page)}", f"--port={port}"]
        with subprocess.Popen(command) as bridge:
            try:
                assert room.calibrate(page) < 0.5
                room.start(page)
                tracker.look(*room.on_monitor(page, *nodule_on_page(page)))
                page.wait_for_timeout(3000 * (SENTENCE[1] - SENTENCE[0]))
                room.finish(page)
                room.expect_labels(page)
            finally:
                bridge.send_signal(signal.SIGINT)
    assert bridge.returncode == 0

    label = max(work.labels(), key=lambda label: label["time"])
    assert (label["finding"], label["provenance"]["gaze_source"]) == ("nodule", "gazepoint")
    assert 3 <= label["slice"] <= 10
    assert (label["x"], label["y"]) == pytest.approx((NODULE["x"], NODULE["y"]), abs=4)

    # The server passes the samples that it was given on to the page, with their times, to five decimals.
    spots, true_times = np.array(list(tracker.true_times)), np.array(list(tracker.true_times.values()))
    relayed = [sample for frame in frames if frame.get("type") == "gaze" for sample in frame["samples"]]
    errors = [stamp - true_times[np.abs(spots - (x, y)).max(axis=1).argmin()] for stamp, x, y in relayed]
    print(f"clock error over {len(errors)} samples, ms:", np.percentile(np.abs(errors), [50, 99]) * 1000)
    assert len(errors) > 500
    assert np.percentile(np.abs(errors), 90) < 0.01
