"""The whole job through a server on PostgreSQL: import, process, review in Chromium, pull.

`python -m benchmarks.main_job [RECORDING]`, where RECORDING is scripted (the default), free or chest.
"""

import csv
import sys
import time
from datetime import datetime
from pathlib import PurePath
from typing import Any

import httpx
import numpy as np

from benchmarks.measuring import DATA
from tests.harness.browser import launched_chromium, signed_in_page
from tests.harness.server import Server, running_server

KEY_PRESSES = 200
LOOK_SECONDS = 0.25
# From the key's own time stamp until the frame in which the next label's image is on the canvas has been painted.
TIME_NEXT_KEY = """(labels) => {
  const panel = () => document.querySelector("[data-label]").dataset.label;
  const before = panel();
  window.shown = new Promise((resolve) => addEventListener("keydown", ({ timeStamp }) => {
    const look = () => {
      const { series, slice } = document.querySelector("figure").dataset;
      if (panel() === before || labels[panel()] !== `${series} ${slice}`) return requestAnimationFrame(look);
      setTimeout(() => resolve(performance.now() - timeStamp));
    };
    requestAnimationFrame(look);
  }, { once: true }));
}"""


def process(server: Server, project: dict[str, Any], name: str) -> None:
    started = time.perf_counter()
    server.cli("import", DATA / "recordings" / name, "--project", project["name"])
    print(f"gazemark import: {time.perf_counter() - started:.1f} s")
    for job in reversed(server.finished_jobs(project, 3600)):
        seconds = (
            datetime.fromisoformat(job["finished_at"]) - datetime.fromisoformat(job["started_at"])
        ).total_seconds()
        print(f"{job['kind']}: {job['status']} in {seconds:.1f} s {job['result'] or job['error']}")


def score(server: Server, api: str, name: str, labels: list[dict[str, Any]]) -> None:
    lesions = list(csv.DictReader((DATA / "recordings" / name / "truth.csv").read_text().splitlines()))
    names = [PurePath(lesion["image"]).name for lesion in lesions]
    found = server.admin.post(f"{api}/lookup/", json={"values": names}).raise_for_status().json()["results"]
    lesion_on = {result["matches"][0]["series"]: lesion for result, lesion in zip(found, lesions, strict=True)}
    placed = [label for label in labels if label["origin"] == "dictation" and label["x"] is not None]

    def is_right(label: dict[str, Any]) -> bool:
        box = lesion_on[label["series"]]
        return all(int(box[f"{a}_min"]) - 0.5 <= label[a] <= int(box[f"{a}_max"]) + 0.5 for a in ("x", "y", "slice"))

    right = len({label["series"] for label in placed if is_right(label)})
    print(f"proposals: recall {right / len(lesions):.1%}, precision {right / len(placed):.1%} (simulated reader)")


def review(server: Server, project: dict[str, Any], labels: list[dict[str, Any]]) -> None:
    places = {label["id"]: f"{label['series']} {label['slice']}" for label in labels}
    presses = min(KEY_PRESSES, sum(label["origin"] == "dictation" and label["x"] is not None for label in labels) - 1)
    waits = []
    with launched_chromium() as browser:
        page = signed_in_page(browser, server.admin)
        started = time.perf_counter()
        page.goto(f"/projects/{project['id']}/review")
        page.wait_for_selector("figure[aria-busy=false]")
        print(f"review page, cold, to the first image: {time.perf_counter() - started:.2f} s")
        for _ in range(presses):
            page.evaluate(TIME_NEXT_KEY, places)
            time.sleep(LOOK_SECONDS)
            page.keyboard.press("a")
            waits.append(page.evaluate("window.shown"))
        page.keyboard.press("a")
        page.get_by_text("All saved").wait_for()
    if waits:
        median, slow = np.percentile(waits, [50, 95])
        print(
            f"key to next label, {presses} times: median {median:.0f} ms, 95% {slow:.0f} ms, most {max(waits):.0f} ms"
        )


def main(name: str = "scripted") -> None:
    with running_server(durable=True) as server:
        project = server.new_project()
        api = f"projects/{project['id']}"
        process(server, project, name)
        labels = server.admin.everything(f"{api}/annotations/")
        score(server, api, name, labels)
        review(server, project, labels)
        secret = server.admin.post(f"{api}/tokens/", json={"name": "benchmark"}).json()["secret"]
        headers = {"Authorization": f"Bearer {secret}"}
        pulled = httpx.get(f"{server.url}/api/v1/{api}/labels/?limit=1000", headers=headers, trust_env=False)
        print(f"pulled with a token: {len(pulled.json()['results'])} accepted labels")


if __name__ == "__main__":
    main(*sys.argv[1:])
