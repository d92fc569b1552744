"""How well a live reading's audio and gaze agree in time, with and without stalls of the page."""

import tempfile
from pathlib import Path

import numpy as np

from tests.browser import reading_room as room
from tests.browser import synchrony
from tests.browser.spots import spotted_picture
from tests.harness.browser import launched_chromium, signed_in_page
from tests.harness.server import running_server

RUNS = [("Steady page", 40, False), (f"20 stalls of {synchrony.STALL_MS} ms", 20, True)]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, running_server() as server:
        project = room.project_with(server, spotted_picture(Path(folder, "spot.png")))
        with launched_chromium(*room.microphone_flags(synchrony.write_beep(Path(folder, "beep.wav")))) as browser:
            for name, jumps, stalls in RUNS:
                work = room.assign(server, project)
                page = signed_in_page(browser, work.reader)
                errors = synchrony.disagreements(page, work, jumps, stalls)
                print(
                    f"{name}: audio less gaze at {len(errors)} beeps: median {np.median(errors):+.1f} ms,"
                    f" from {errors.min():+.1f} to {errors.max():+.1f} ms (target: within 30 ms)"
                )
                page.context.close()
                server.finished_jobs(project)


if __name__ == "__main__":
    main()
