"""How soon one server on PostgreSQL acknowledges the chunks of many readers, each with a 1,000 Hz tracker and a voice.

Live transcription runs meanwhile, on the same cores, as do the database and this program.
"""

import argparse
import asyncio
import json
import time
from collections import deque
from collections.abc import Callable
from typing import Any

import numpy as np
import psutil
import psycopg
from websockets.asyncio.client import ClientConnection, connect

from benchmarks.measuring import DATA
from gazemark.gaze.streams.codec import to_pcm
from gazemark.platform.audio import SAMPLE_RATE, decode
from tests.harness.server import running_server
from tests.room.frames import frame, state, viewport
from tests.room.remote import RemoteReader, project_with

RATE = 1000
SCROLLS_A_SECOND = 5
PING = json.dumps({"type": "ping", "sent": 0})


async def stream(
    socket: ClientConnection, start: float, seconds: int, chunks_of: Callable[[int], list[bytes]]
) -> list[float]:
    """The wait for each acknowledgement, counted from when its chunk was due, so that our own delays count too."""
    due: deque[float] = deque()
    waits: list[float] = []

    async def listen() -> None:
        while len(waits) < expected:
            message = json.loads(await socket.recv())
            if message["type"] == "ack":
                waits.append(time.time() - due.popleft())
            elif message["type"] not in ("pong", "gaze"):
                raise RuntimeError(message)

    expected = seconds * len(chunks_of(0))
    listener = asyncio.create_task(listen())
    for second in range(seconds):
        chunks = chunks_of(second)
        await asyncio.sleep(start + second + 1 - time.time())
        due.extend([start + second + 1] * len(chunks))
        for chunk in chunks:
            await socket.send(chunk)
        if second % 2:
            await socket.send(PING)
    await asyncio.wait_for(listener, 60)
    return waits


async def read(reader: RemoteReader, hello: str, series: str, voice: Any, start: float, seconds: int) -> list[float]:
    random = np.random.default_rng(0)

    def from_page(second: int) -> list[bytes]:
        times = start + second + np.arange(SCROLLS_A_SECOND) / SCROLLS_A_SECOND
        states = [state(moment, viewport(series, index)) for index, moment in enumerate(times)]
        return [
            reader.frame("views", second, states, calibration=reader.tracker),
            reader.frame("audio", second, voice[second % len(voice)], time=start + second),
        ]

    def from_bridge(second: int) -> list[bytes]:
        rows = np.column_stack([start + second + np.arange(RATE) / RATE, random.normal(0.4, 0.005, (RATE, 2))])
        return [frame("gaze", "gaze", second, rows)]

    async with (
        connect(reader.page_url, additional_headers=reader.person.cookie_header, proxy=None) as page,
        connect(reader.bridge_url, proxy=None) as bridge,
    ):
        await bridge.send(hello)
        await bridge.recv()
        waits = await asyncio.gather(
            stream(page, start, seconds, from_page), stream(bridge, start, seconds, from_bridge)
        )
    return [*waits[0], *waits[1]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--readers", type=int, default=50)
    parser.add_argument("--seconds", type=int, default=40)
    options = parser.parse_args()
    speech = to_pcm(np.concatenate(list(decode(DATA / "recordings/chest/dictation.ogg"))))
    voice = speech[: len(speech) // SAMPLE_RATE * SAMPLE_RATE].reshape(-1, SAMPLE_RATE)

    with running_server(durable=True) as server:
        project = project_with(server, DATA / "volumes/chest_ct_LIDC-IDRI-0001.zip")
        readers = [RemoteReader(server, project) for _ in range(options.readers)]
        hellos = [reader.hello() for reader in readers]
        web = psutil.Process(server.process.pid)
        before, start = sum(web.cpu_times()[:2]), time.time() + 3
        phases = np.random.default_rng(0).random(len(readers))

        async def everyone() -> list[list[float]]:
            return await asyncio.gather(
                *(
                    read(reader, hello, project["series"], voice, start + phase, options.seconds)
                    for reader, hello, phase in zip(readers, hellos, phases, strict=True)
                )
            )

        waits = np.concatenate(asyncio.run(everyone())) * 1000
        busy = sum(web.cpu_times()[:2]) - before
        with psycopg.connect(server.environment["DATABASE_URL"]) as database:
            [(stored,)] = database.execute("SELECT count(*) FROM gaze_chunk")

    print(f"{len(readers)} readers for {options.seconds} s: {len(waits)} chunks acknowledged, {stored} stored")
    median, p99 = np.percentile(waits, [50, 99])
    print(f"wait: median {median:.0f} ms, 99th percentile {p99:.0f} ms, longest {waits.max():.0f} ms")
    print(f"within 250 ms: {np.mean(waits <= 250):.2%}")
    print(f"web process: {busy / options.seconds:.2f} cores, {busy / len(waits) * 1000:.1f} ms of CPU a chunk")


if __name__ == "__main__":
    main()
