"""Long work with a progress bar: uploads, downloads and waiting for the server."""

import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from urllib3 import BaseHTTPResponse

from gazemark_client.errors import GazemarkError
from gazemark_client.transport import Transport

Bar = Callable[..., Any]
"""Makes a tqdm bar."""

BYTES = {"unit": "B", "unit_scale": True}
PIECE_BYTES = 2**20


def wait_for(api: Transport, path: str, title: str, bar: Bar) -> dict[str, Any]:
    """Poll a job, export or dataset version until it has succeeded."""
    pause = 0.05
    with bar(desc=title, total=100, bar_format="{l_bar}{bar}| {elapsed}") as shown:
        while (work := api.get(path))["status"] != "succeeded":
            if work["status"] == "failed":
                raise GazemarkError(work["error"], code="failed")
            shown.update(round(100 * work["progress"]) - shown.n)
            time.sleep(pause := min(pause * 1.5, 2))
        shown.update(100 - shown.n)
    return work


def download(api: Transport, path: str, target: Path, bar: Bar) -> None:
    """`target` appears only when it is whole."""
    partial = target.with_name(f"{target.name}.part")

    def save(answer: BaseHTTPResponse) -> None:
        size = int(answer.headers.get("Content-Length", 0)) or None
        with partial.open("wb") as file, bar(desc=target.name, total=size, **BYTES) as shown:
            for piece in answer.stream(PIECE_BYTES):
                shown.update(file.write(piece))

    try:
        api.request("GET", path, save)
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def upload(api: Transport, source: Path, bar: Bar) -> dict[str, Any]:
    if not source.exists():
        raise FileNotFoundError(f"{source} does not exist.")
    files = sorted(file for file in source.rglob("*") if file.is_file()) if source.is_dir() else [source]
    names = [file.relative_to(source.parent).as_posix() for file in files]
    listed = [{"path": name, "size": file.stat().st_size} for name, file in zip(names, files, strict=True)]
    started = api.post("uploads/", repeatable=False, json={"files": listed})
    path = f"uploads/{started['id']}/"
    with bar(desc="Uploading", total=started["size"], **BYTES) as shown:
        for number, chunk in enumerate(_chunks(files, started["chunk_size"])):
            headers = {"Content-Type": "application/octet-stream"}
            api.request("PUT", f"{path}chunks/{number}/", lambda answer: answer.read(), body=chunk, headers=headers)
            shown.update(len(chunk))
    job = wait_for(api, f"jobs/{api.post(f'{path}finish/', repeatable=True)['job']}/", "Importing", bar)
    failed = api.pages(f"{path}report/", outcome="failed")
    return {**job["result"], "failures": [(names[line["position"]], line["message"]) for line in failed]}


def _chunks(files: Sequence[Path], size: int) -> Iterator[bytes]:
    """Of all the files, end to end."""
    chunk = bytearray()
    for path in files:
        with path.open("rb") as file:
            while piece := file.read(size - len(chunk)):
                chunk += piece
                if len(chunk) == size:
                    yield bytes(chunk)
                    chunk.clear()
    if chunk:
        yield bytes(chunk)
