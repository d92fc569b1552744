"""Pages and export memory at a million labels, and at a tenth of that: `python -m benchmarks.million`."""

import base64
import contextlib
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import click
import httpx
import psutil

from benchmarks.api_labels import analyze, expect, median_seconds, points, project_with_volumes, timed
from tests.harness.server import Server, running_server
from tests.harness.services import wait_until

VOLUMES = 200


def peak_mb(server: Server, work: Callable[[], int]) -> tuple[int, float]:
    """What the work returns, and the most that the web process and the workers held together meanwhile."""
    main, peak = psutil.Process(server.process.pid), 0
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(work)
        while not (peak and running.done()):
            with contextlib.suppress(psutil.NoSuchProcess):
                peak = max(peak, sum(one.memory_info().rss for one in [main, *main.children(recursive=True)]))
            time.sleep(0.05)
    return running.result(), peak / 2**20


def streamed_csv(api: httpx.Client) -> int:
    with api.stream("GET", "exports/table/?format=csv") as answer:
        return sum(piece.count(b"\n") for piece in answer.raise_for_status().iter_bytes()) - 1


def parquet_job(api: httpx.Client) -> int:
    route = f"exports/{api.post('exports/', json={'format': 'parquet'}).raise_for_status().json()['id']}/"

    def has_ended() -> bool:
        time.sleep(0.25)
        return api.get(route).json()["status"] in ("succeeded", "failed")

    wait_until(has_ended, "the export", 1800)
    return api.get(route).json()["labels"] or 0


def measure(server: Server, api: httpx.Client, count: int) -> None:
    analyze(server.environment["DATABASE_URL"])
    # A fresh server, whose memory does not remember the imports.
    server.stop()
    server.start()
    # The cursor that `next` would give after all the pages before.
    cursor = base64.b64encode(f"p={count - 100}".encode()).decode()
    first, last = partial(api.get, "labels/"), partial(api.get, "labels/", params={"cursor": cursor})
    page = last().json()
    expect("The last page", 0 if page["next"] else len(page["results"]), 100)
    early, late = median_seconds(first, last, repeats=50)
    print(f"{count:,} labels")
    print(
        f"  first page {early * 1000:.1f} ms, last page {late * 1000:.1f} ms: {late / early:.2f}x (target 2x at most)"
    )
    for name, export in (("streamed CSV", streamed_csv), ("Parquet job", parquet_job)):
        started = time.perf_counter()
        exported, peak = peak_mb(server, partial(export, api))
        expect(name, exported, count)
        print(f"  {name}: {time.perf_counter() - started:.1f} s, peak {peak:.0f} MB", flush=True)


@click.command(help=__doc__)
@click.option("--labels", default=1_000_000, type=click.IntRange(2000, 1_000_000))
def main(labels: int) -> None:
    with running_server(durable=True) as server:
        api, series = project_with_volumes(server, min(VOLUMES, labels // 1000))
        step, count, seconds = labels // 10, 0, list[float]()
        for batch in range(10):
            body = {"labels": points(series, range(batch * step, (batch + 1) * step)), "accept": True}
            took, answer = timed(partial(api.post, "labels/import/", json=body))
            count, seconds = count + answer.json()["added"], [*seconds, took]
            if batch in (0, 9):
                measure(server, api, count)
        print(f"Importing {step:,}: {seconds[0]:.1f} s into an empty project, {seconds[-1]:.1f} s the tenth time")


if __name__ == "__main__":
    main()
