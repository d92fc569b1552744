"""Pages, export and import of point labels, beside Label Studio: `python -m benchmarks.label_studio`."""

import json
import os
import secrets
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import click
import httpx
import platformdirs

from benchmarks.api_labels import FINDINGS, SIDE, SLICES, Row, analyze, expect, median_seconds, points, timed
from benchmarks.api_labels import project_with_volumes as gazemark_project
from tests.harness.server import running_server
from tests.harness.services import find_program, free_port, postgres, postgres_url, wait_until

VERSION = "1.23.2"
JSON = {"Content-Type": "application/json"}
NO_CALLS_HOME = {
    "COLLECT_ANALYTICS": "false",
    "SENTRY_DSN": "",
    "FRONTEND_SENTRY_DSN": "",
    "LATEST_VERSION_CHECK": "false",
    "FEATURE_FLAGS_OFFLINE": "true",
}
CHOICES = "".join(f'<Label value="{finding}"/>' for finding in FINDINGS)
LABELLING = f"""<View><Image name="image" value="$image"/>
<KeyPointLabels name="point" toName="image">{CHOICES}</KeyPointLabels></View>"""


def installed(environment: Path) -> Path:
    """Label Studio pins its own Django, so it cannot share Gazemark's environment."""
    if not (command := environment / "bin/label-studio").exists():
        uv = find_program(str(Path(sys.executable).with_name("uv")), "uv") or sys.exit("uv is not installed.")
        subprocess.run([uv, "venv", "-q", "--allow-existing", "-p", sys.executable, environment], check=True)
        python = environment / "bin/python"
        subprocess.run([uv, "pip", "install", "-q", "-p", python, f"label-studio=={VERSION}"], check=True)
    return command


@contextmanager
def label_studio(command: Path, database_port: int) -> Iterator[httpx.Client]:
    port, token = free_port(), secrets.token_hex(20)
    database = {"DJANGO_DB": "default", "POSTGRE_HOST": "127.0.0.1", "POSTGRE_PORT": str(database_port)}
    account = ["--username=benchmark@example.org", f"--password={token}", f"--user-token={token}"]
    options = ["--no-browser", "--internal-host=127.0.0.1", f"--port={port}", "--enable-legacy-api-token"]
    headers = {"Authorization": f"Token {token}"}
    api = httpx.Client(base_url=f"http://127.0.0.1:{port}/api/", headers=headers, timeout=1800, trust_env=False)
    with tempfile.TemporaryDirectory() as folder, (log := Path(folder, "log")).open("w") as output:
        # A setting of the caller's could turn a call home back on, or name another database.
        inherited = {name: os.environ[name] for name in ("PATH", "HOME", "LANG") if name in os.environ}
        environment = inherited | NO_CALLS_HOME | database | {"XDG_CONFIG_HOME": folder, "XDG_DATA_HOME": folder}
        arguments = [str(command), "start", f"--data-dir={folder}", *account, *options]
        process = subprocess.Popen(arguments, env=environment, cwd=folder, stdout=output, stderr=output)

        def answers() -> bool:
            if process.poll() is not None:
                raise SystemExit(log.read_text())
            try:
                return api.get("projects/").raise_for_status().is_success
            except httpx.TransportError:
                return False

        try:
            wait_until(answers, "Label Studio", 900)
            yield api
        finally:
            process.terminate()
            process.wait()


def task(row: Row) -> Row:
    """The slice as an image of its own, with the point in per cent."""
    value = {"x": row["x"] * 100 / SIDE, "y": row["y"] * 100 / SIDE, "width": 1, "keypointlabels": [row["finding"]]}
    result: Row = {"from_name": "point", "to_name": "image", "type": "keypointlabels", "value": value}
    result |= {"original_width": SIDE, "original_height": SIDE}
    return {"data": {"image": f"/images/{row['image']}/{row['slice']}.png"}, "annotations": [{"result": [result]}]}


def report(what: str, ours: float, theirs: float, target: int) -> None:
    print(f"{what:<24}{ours * 1000:>11,.1f} ms{theirs * 1000:>13,.1f} ms{theirs / ours:>8.1f}x{target:>7}x", flush=True)


def compare(ours: httpx.Client, theirs: httpx.Client, rows: list[Row], databases: list[str]) -> None:
    project = theirs.post("projects/", json={"title": "Points", "label_config": LABELLING}).raise_for_status().json()
    print(f"{len(rows):,} simulated point labels; Label Studio {theirs.get('version/').json()['release']}")
    print(f"{'':<24}{'Gazemark':>14}{'Label Studio':>16}{'ratio':>9}{'target':>8}")

    our_body, their_body = json.dumps({"labels": rows, "accept": True}), json.dumps([task(row) for row in rows])
    our_seconds, added = timed(partial(ours.post, "labels/import/", content=our_body, headers=JSON))
    route = f"projects/{project['id']}"
    their_seconds, tasks = timed(partial(theirs.post, f"{route}/import", content=their_body, headers=JSON))
    expect("Gazemark's import", added.json()["added"], len(rows))
    expect("Label Studio's import", tasks.json()["annotation_count"], len(rows))
    report("Import", our_seconds, their_seconds, 5)

    for database in databases:
        analyze(database)
    our_page = partial(ours.get, "labels/?limit=100")
    their_page = partial(theirs.get, f"tasks/?project={project['id']}&page_size=100&fields=all")
    their_bare_page = partial(theirs.get, f"{route}/tasks/?page_size=100")
    expect("Gazemark's page", len(our_page().json()["results"]), 100)
    expect("Label Studio's page", sum(len(one["annotations"]) for one in their_page().json()["tasks"]), 100)
    expect("Label Studio's other page", sum(len(one["annotations"]) for one in their_bare_page().json()), 100)
    our_seconds, *both = median_seconds(our_page, their_page, their_bare_page, repeats=15)
    report("Page of 100", our_seconds, min(both), 5)

    for our_format, their_format, header_lines in (("jsonl", "JSON", 0), ("csv", "CSV", 1)):
        our_seconds, table = timed(partial(ours.get, f"exports/table/?format={our_format}"))
        their_seconds, export = timed(partial(theirs.get, f"{route}/export?exportType={their_format}"))
        expect("Gazemark's export", len(table.text.splitlines()) - header_lines, len(rows))
        expect("Label Studio's export", export.text.count("original_width"), len(rows))
        report(f"Export as {their_format}", our_seconds, their_seconds, 20)


@click.command(help=__doc__)
@click.option("--labels", default=20_000, type=click.IntRange(SLICES))
@click.option(
    "--environment",
    type=click.Path(path_type=Path, resolve_path=True),
    default=platformdirs.user_cache_path("gazemark") / f"label-studio-{VERSION}",
    help="Label Studio's virtual environment. It is made if it is not there.",
)
def main(labels: int, environment: Path) -> None:
    command, port = installed(environment), free_port()
    with postgres(port, durable=True), label_studio(command, port) as theirs, running_server(durable=True) as server:
        ours, series = gazemark_project(server, labels // SLICES)
        compare(ours, theirs, points(series, range(labels)), [server.environment["DATABASE_URL"], postgres_url(port)])


if __name__ == "__main__":
    main()
