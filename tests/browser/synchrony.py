"""How well stored audio and stored gaze agree in time.

Neither truth passes through the room's code. A beep's true time is the capture device's own stamp, read from a copy of
the microphone's track. A pointer jump is stamped by this process, as an operating system stamps a mouse's events.
"""

import io
import time
from pathlib import Path

import numpy as np
from playwright.sync_api import Page

from gazemark.platform.audio import decode
from tests.browser import reading_room as room

DEVICE_RATE = 44_100
BEEP_EVERY = 0.7
STALL_MS = 500
LOUD = 0.2

LISTEN_TO_DEVICE = """
    window.beeps = [];
    const request = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
    navigator.mediaDevices.getUserMedia = async (constraints) => {
        const stream = await request(constraints);
        const track = stream.getAudioTracks()[0].clone();
        let last = -Infinity;
        new MediaStreamTrackProcessor({ track, maxBufferSize: 1000 }).readable.pipeTo(new WritableStream({
            write(block) {
                const samples = new Float32Array(block.numberOfFrames);
                block.copyTo(samples, { planeIndex: 0, format: "f32-planar" });
                const first = samples.findIndex((sample) => Math.abs(sample) > LOUD);
                const time = block.timestamp / 1e6 + first / block.sampleRate;
                if (first >= 0 && time - last > 0.3) beeps.push((last = time));
                block.close();
            },
        }));
        return stream;
    };
""".replace("LOUD", str(LOUD))
STALL = "(ms) => void setTimeout(() => { for (const end = performance.now() + ms; performance.now() < end; ); })"


def write_beep(path: Path) -> Path:
    moments = np.arange(round(BEEP_EVERY * DEVICE_RATE)) / DEVICE_RATE
    beep = 0.8 * np.sin(2 * np.pi * 1000 * moments) * ((moments >= 0.1) & (moments < 0.13))
    return room.write_wav(path, beep, DEVICE_RATE)


def disagreements(page: Page, work: room.Work, jumps: int, stalls: bool) -> np.ndarray:
    """Make a reading. For each beep: how much later it is stored than it should be beside the nearest jump, in ms."""
    page.add_init_script(LISTEN_TO_DEVICE)
    room.enter(page, work)
    room.start(page)
    true_jumps = _jump_about(page, jumps, stalls)
    room.finish(page)
    true_beeps = np.array(page.evaluate("beeps")) + _page_origin(page)
    stored_jumps, beeps = _stored_jumps(work)[-jumps:], _stored_beeps(work)
    beeps = beeps[(beeps > stored_jumps[0]) & (beeps < stored_jumps[-1])]
    played = np.count_nonzero((true_beeps > true_jumps[0]) & (true_beeps < true_jumps[-1]))
    assert abs(len(beeps) - played) <= 2, f"{played} beeps were played and {len(beeps)} stored"
    shifts = (true_jumps - stored_jumps)[np.abs(beeps[:, None] - stored_jumps).argmin(axis=1)]
    errors = (beeps + shifts)[:, None] - true_beeps
    return 1000 * errors[np.arange(len(beeps)), np.abs(errors).argmin(axis=1)]


def _jump_about(page: Page, jumps: int, stalls: bool) -> np.ndarray:
    """With `stalls`, each jump comes while the page is frozen."""
    devtools, times = page.context.new_cdp_session(page), []
    page.mouse.move(500, 400)
    for jump in range(jumps):
        page.wait_for_timeout(400)
        if stalls:
            page.evaluate(STALL, STALL_MS)
            time.sleep(0.2)
        times.append(time.time())
        event = {"type": "mouseMoved", "x": 900 - 400 * (jump % 2), "y": 400, "timestamp": times[-1]}
        devtools.send("Input.dispatchMouseEvent", event)
    page.wait_for_timeout(1000)
    return np.array(times)


def _page_origin(page: Page) -> float:
    """The zero of the page's clock, from which the device's stamps count."""
    return min(-page.evaluate("performance.now() / 1000") + time.time() for _ in range(30))


def _stored_beeps(work: room.Work) -> np.ndarray:
    clip = work.server.admin.get(f"{work.api}readings/{work.reading}/audio/", params={"start": 0}).content
    loud = np.flatnonzero(np.abs(np.concatenate(list(decode(io.BytesIO(clip))))) > LOUD) / room.RATE
    return loud[1:][np.diff(loud) > 0.3]


def _stored_jumps(work: room.Work) -> np.ndarray:
    """Midway between the last sample before each jump and the first after it."""
    gaze = work.replay()["gaze"]
    times = np.array(gaze["time"])
    return ((times[:-1] + times[1:]) / 2)[np.abs(np.diff(gaze["x"])) > 50]
