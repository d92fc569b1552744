"""What an hour of live reading takes in PostgreSQL, indexes included, and how soon a long reading is read back."""

import time
from collections.abc import Iterable
from itertools import islice

import numpy as np
import psycopg
from websockets.sync.client import ClientConnection

from benchmarks.measuring import DATA, best_seconds
from gazemark.gaze.folder import read_folder
from gazemark.gaze.streams.codec import to_pcm
from gazemark.platform.audio import SAMPLE_RATE, decode
from tests.harness.server import Server, running_server
from tests.room.frames import frame, state, viewport
from tests.room.remote import RemoteReader, ask, project_with

HOUR = 3600
SAMPLED_SECONDS = 600
"""Audio and views are measured on this much, and scaled to an hour."""


def stored_mb(server: Server, socket: ClientConnection, chunks: Iterable[bytes]) -> float:
    with psycopg.connect(server.environment["DATABASE_URL"], autocommit=True) as database:
        size = "SELECT pg_total_relation_size('gaze_chunk')"
        [(before,)] = database.execute(size)
        assert {ask(socket, chunk)["type"] for chunk in chunks} == {"ack"}
        [(after,)] = database.execute(size)
    return float(after - before) / 1e6


def main() -> None:
    folder, random = read_folder(DATA / "recordings/scripted"), np.random.default_rng(0)
    assert folder.audio
    track = folder.recording.tracks[0]
    # The recording has whole pixels and even times, which pack better than a real tracker's figures.
    points = (track.samples.points + random.uniform(-0.5, 0.5, track.samples.points.shape)) / (2560, 1600)
    times = np.arange(HOUR * 60) / 60 + random.normal(0, 0.0005, HOUR * 60)
    speech = to_pcm(np.concatenate(list(islice(decode(folder.audio), SAMPLED_SECONDS // 10 + 1))))
    seconds = range(SAMPLED_SECONDS)

    with running_server() as server:
        project = project_with(server, DATA / "volumes/chest_ct_LIDC-IDRI-0001.zip")
        reader = RemoteReader(server, project)
        zero = time.time() + 1
        gaze = np.column_stack([zero + times, points[: len(times)]]).reshape(HOUR, 60, 3)
        scrolling = [[state(zero + n + i / 5, viewport(project["series"], i)) for i in range(5)] for n in seconds]
        voice = speech[: SAMPLED_SECONDS * SAMPLE_RATE].reshape(-1, SAMPLE_RATE)
        with reader.bridge() as bridge:
            ask(bridge, reader.hello())
            size = stored_mb(server, bridge, (frame("gaze", "gaze", n, rows) for n, rows in enumerate(gaze)))
        print(f"an hour of 60 Hz gaze in chunks of a second: {size:.2f} MB")
        with reader.page() as page:
            views = (reader.frame("views", n, scrolling[n], calibration=reader.tracker) for n in seconds)
            audio = (reader.frame("audio", n, voice[n], time=zero + n) for n in seconds)
            for name, chunks in (("views, five slices a second", views), ("audio", audio)):
                print(f"an hour of {name}: {stored_mb(server, page, chunks) * HOUR / SAMPLED_SECONDS:.1f} MB")
        server.finished_jobs(project)

        def milliseconds(path: str, **query: float) -> str:
            url = f"{reader.api}readings/{reader.reading}/{path}/"
            return f"{best_seconds(lambda: server.admin.get(url, params=query).raise_for_status()) * 1000:.0f} ms"

        print(f"a 10 s clip at minute 9: {milliseconds('audio', start=540, end=550)}")
        print(f"replay of 10 s: {milliseconds('replay', start=540, end=550)}; of 10 min: {milliseconds('replay')}")


if __name__ == "__main__":
    main()
