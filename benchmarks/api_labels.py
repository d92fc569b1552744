"""A project of simulated point labels, one on each slice, for the API's benchmarks."""

import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import httpx
import nibabel
import numpy as np
import psycopg
from gazemark_client import Client

from tests.harness.server import Server

SIDE, SLICES = 32, 100
FINDINGS = ("mass", "nodule", "cyst", "edema")
Row = dict[str, Any]


def project_with_volumes(server: Server, count: int) -> tuple[httpx.Client, list[str]]:
    """A client that has a token and whose paths are relative to the project, and the ids of the series."""
    route = f"projects/{server.new_project()['id']}/"
    token = server.admin.post(f"{route}tokens/", json={"name": "Benchmark", "read_only": False}).json()["secret"]
    client, random = Client(server.url, token, progress=False), np.random.default_rng(0)
    with tempfile.TemporaryDirectory() as folder:
        for index in range(count):
            voxels = random.integers(0, 900, (SIDE, SIDE, SLICES), dtype=np.int16)
            nibabel.Nifti1Image(voxels, np.diag([0.8, 0.8, 2, 1])).to_filename(Path(folder, f"scan{index}.nii"))
        client.upload(folder)
    headers = {"Authorization": f"Bearer {token}"}
    api = httpx.Client(base_url=client.api.base, headers=headers, timeout=1800, trust_env=False)
    return api, [series["id"] for series in client.api.pages("series/")]


def points(series: list[str], numbers: range) -> list[Row]:
    """Slice after slice, and round again when every slice has one."""
    places = np.random.default_rng(numbers.start).uniform(0, SIDE - 1, (len(numbers), 2)).round(2).tolist()
    return [
        {"image": series[n // SLICES % len(series)], "slice": n % SLICES, "x": x, "y": y, "finding": FINDINGS[n % 4]}
        for n, (x, y) in zip(numbers, places, strict=True)
    ]


def analyze(database_url: str) -> None:
    """What autovacuum would do within a minute, so that it does not start in the middle of a measurement."""
    with psycopg.connect(database_url, autocommit=True) as database:
        database.execute("VACUUM ANALYZE")


def timed(request: Callable[[], httpx.Response]) -> tuple[float, httpx.Response]:
    """Until the last byte has arrived."""
    started = time.perf_counter()
    answer = request().raise_for_status()
    return time.perf_counter() - started, answer


def median_seconds(*requests: Callable[[], httpx.Response], repeats: int = 25) -> list[float]:
    """The requests take turns, so that a busy moment costs each the same."""
    rounds = [[timed(request)[0] for request in requests] for _ in range(repeats)]
    return [statistics.median(seconds) for seconds in zip(*rounds, strict=True)]


def expect(what: str, found: int, wanted: int) -> None:
    if found != wanted:
        raise SystemExit(f"{what}: {found:,} labels instead of {wanted:,}.")
