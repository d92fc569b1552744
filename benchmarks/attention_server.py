"""The attention job and API of a running server, on 700 small studies and on one long simulated reading."""

import tempfile
from dataclasses import replace
from datetime import datetime
from functools import partial
from pathlib import Path

from benchmarks.attention import SAMPLES, long_reading, whole_chest
from benchmarks.measuring import DATA, best_seconds
from gazemark.gaze.folder import ImageSource, read_folder, write_folder
from tests.harness.server import Server, running_server

ROUTES = ("search/", "scene/", "graph/", "measures/", "map/?slice=0&background=false", "download/?file=graph.png")


def time_reading(server: Server, title: str, folder: Path) -> None:
    project = server.new_project()
    server.cli("import", folder, "--project", project["name"])
    [job] = [job for job in server.finished_jobs(project) if job["kind"] == "attention"]
    seconds = (datetime.fromisoformat(job["finished_at"]) - datetime.fromisoformat(job["started_at"])).total_seconds()
    print(f"{title}: the job took {seconds:.2f} s and gave {job['result']}")
    base = f"projects/{project['id']}/attention/"

    def get(route: str) -> None:
        server.admin.get(base + route).raise_for_status()

    first = server.admin.get(base).json()["results"][0]["id"]
    for prefix, route in [("", "?limit=1000"), ("", "readers/"), *((f"{first}/", route) for route in ROUTES)]:
        cold, warm = (best_seconds(partial(get, prefix + route), repeats) * 1000 for repeats in (1, 2))
        print(f"  {route:32}{cold:7.0f} ms at first{warm:7.0f} ms again")


def main(scratch: Path) -> None:
    scripted = read_folder(DATA / "recordings/scripted")
    images = [replace(image, name=str(image.path)) for image in scripted.images]
    write_folder(scratch / "silent", scripted.recording, images, simulated=True)
    image = whole_chest(scratch)
    write_folder(scratch / "long", long_reading(image, SAMPLES), [ImageSource(str(image))], simulated=True)
    with running_server() as server:
        time_reading(server, "scripted without its audio", scratch / "silent")
        time_reading(server, f"whole chest, {SAMPLES:,} samples", scratch / "long")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
