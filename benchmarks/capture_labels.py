"""The wait between finishing a ten-minute live reading and its labels.

The reading is the simulated `chest` recording, over and over, and ends just after a sentence. All but its last
seconds are sent at once; then the server may catch up, as it would have in ten real minutes; the rest is sent in
real time.
"""

import csv
import time
from typing import Any

import numpy as np
import psutil

from benchmarks.measuring import DATA
from gazemark.gaze.folder import read_folder
from gazemark.gaze.streams.codec import to_pcm
from gazemark.platform.audio import SAMPLE_RATE, decode
from tests.harness.server import Server, running_server
from tests.harness.services import wait_until
from tests.room.frames import state, viewport
from tests.room.remote import RemoteReader, ask, project_with

FOLDER = DATA / "recordings/chest"
ROUND_SECONDS = 42
ROUNDS_BEFORE_THE_LAST = 14
REAL_TIME_SECONDS = 25
WHOLE_SCREEN = {"left": 0, "top": 0, "ratio": 1}


class Chest:
    def __init__(self, reader: RemoteReader, series: str) -> None:
        folder = read_folder(FOLDER)
        assert folder.audio
        self._reader, self._series, self._recording, self._zero = reader, series, folder.recording, time.time()
        speech = to_pcm(np.concatenate(list(decode(folder.audio))))
        self._voice = np.pad(speech, (0, ROUND_SECONDS * SAMPLE_RATE - len(speech))).reshape(-1, SAMPLE_RATE)

    def chunks(self, number: int) -> list[bytes]:
        second = number % ROUND_SECONDS
        zero, samples = self._zero + number - second, self._recording.tracks[0].samples
        now = (samples.time >= second) & (samples.time < second + 1)
        changes = {second, second + 0.999, *(view.start for view in self._recording.views if int(view.start) == second)}
        states = [state(zero + moment, *self._shown(moment), page=WHOLE_SCREEN) for moment in sorted(changes)]
        gaze = np.column_stack([zero + samples.time[now], samples.points[now]])
        return [
            self._reader.frame("views", number, states),
            self._reader.frame("audio", number, self._voice[second], time=zero + second),
            *([self._reader.frame("pointer", number, gaze)] if len(gaze) else []),
        ]

    def _shown(self, moment: float) -> list[dict[str, Any]]:
        views = [view for view in self._recording.views if view.start <= moment < view.end]
        return [viewport(self._series, v.slice, rect=v.placement.rect, clip=v.placement.clip) for v in views]


def workers_cpu(server: Server) -> float:
    return sum(sum(worker.cpu_times()[:2]) for worker in psutil.Process(server.process.pid).children())


def main() -> None:
    with (FOLDER / "truth.csv").open() as file:
        truth = next(csv.DictReader(file))
    seconds = ROUNDS_BEFORE_THE_LAST * ROUND_SECONDS + int(float(truth["end"])) + 3
    with running_server(durable=True) as server:
        project = project_with(server, DATA / "volumes/chest_ct_LIDC-IDRI-0001.zip")
        reader = RemoteReader(server, project)
        chest = Chest(reader, project["series"])
        with reader.page() as page:

            def send(number: int) -> None:
                assert {ask(page, chunk)["type"] for chunk in chest.chunks(number)} == {"ack"}

            started = time.time()
            for number in range(seconds - REAL_TIME_SECONDS):
                send(number)
            server.finished_jobs(project)
            caught_up = time.time()
            for tick, number in enumerate(range(seconds - REAL_TIME_SECONDS, seconds), 1):
                time.sleep(max(0, caught_up + tick - time.time()))
                send(number)
        cpu_before = workers_cpu(server)
        reader.act("finish")
        query = {"reading": reader.reading, "origin": "dictation"}
        labels = wait_until(lambda: reader.person.everything(f"{reader.api}annotations/", **query), "the labels")
        waited = time.time() - caught_up - REAL_TIME_SECONDS
        cpu = workers_cpu(server) - cpu_before
        jobs = {job["kind"]: job for job in server.finished_jobs(project)}

    print(
        f"a reading of {seconds} s; the first {seconds - REAL_TIME_SECONDS} s took {caught_up - started:.0f} s to hear"
    )
    print(f"labels readable {waited:.2f} s after its last sample; the workers used {cpu:.2f} s of CPU in it")
    for kind in ("transcribe", "fuse"):
        began, ended = (np.datetime64(jobs[kind][name].rstrip("Z")) for name in ("started_at", "finished_at"))
        print(f"  last {kind}: {(ended - began) / np.timedelta64(1, 's'):.2f} s")
    placed = [label for label in labels if label["x"] is not None]
    print(f"{len(labels)} label(s), at {[(round(one['x']), round(one['y']), one['slice']) for one in placed]}")
    print("the nodule is at column 316, row 367, slices 3 to 10")


if __name__ == "__main__":
    main()
