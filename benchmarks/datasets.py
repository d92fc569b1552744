"""Time and peak memory of freezing, comparing and exporting simulated point labels: `python -m benchmarks.datasets`."""

import os
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import click

from benchmarks.measuring import run_python

LABELS_A_STUDY = 100


def fill(count: int) -> None:
    import numpy as np
    from django.core.management import call_command
    from django.db import connection
    from PIL import Image

    from gazemark.annotations.models import Annotation
    from gazemark.platform import projects
    from gazemark.platform.progress import no_progress
    from gazemark.studies.batch import import_path

    call_command("migrate", verbosity=0)
    project, random = projects.create_project(projects.owner(), "Benchmark"), np.random.default_rng(0)
    with tempfile.TemporaryDirectory() as folder:
        for number in range(min(200, count // LABELS_A_STUDY)):
            Image.fromarray(random.integers(0, 256, (48, 64), np.uint8)).save(Path(folder, f"{number}.png"))
        import_path(project, Path(folder), no_progress)
    stacks = list(project.series.all())
    for series in stacks:
        points = random.uniform(0, 47, (count // len(stacks), 2)).round(2).tolist()
        common = {"project": project, "series": series, "slice": 0, "finding": "mass", "status": "accepted"}
        Annotation.objects.bulk_create(Annotation(x=x, y=y, lps=[x, y, 0.5], **common) for x, y in points)
    connection.cursor().execute("ANALYZE")


def steps() -> Iterator[tuple[str, Callable[[], Any]]]:
    from gazemark.datasets import difference, exports, versions, writing
    from gazemark.platform import projects
    from gazemark.platform.models import Project
    from gazemark.platform.progress import no_progress

    project, owner = Project.objects.get(), projects.owner()

    def freeze(test: float) -> None:
        fields = {"name": "Benchmark", "selection": {}, "validation": 0, "allow_unknown_patients": True}
        versions.build_version(versions.create_version(project, owner, test=test, **fields), no_progress)

    def export(name: str) -> None:
        writing.write_export(exports.request_export(project, owner, format=name), no_progress)

    def compare() -> None:
        one, other = project.dataset_versions.all()
        with versions.opened(one) as old, versions.opened(other) as new:
            difference.difference(old, new)

    yield from {"csv": lambda: export("csv"), "jsonl": lambda: export("jsonl")}.items()
    yield from {"parquet": lambda: export("parquet"), "freeze": lambda: freeze(0.1)}.items()
    yield from {"freeze again": lambda: freeze(0.11), "compare": compare}.items()


def run_step(name: str, count: int) -> None:
    import django

    os.environ["DJANGO_SETTINGS_MODULE"] = "gazemark.settings"
    django.setup()
    if name == "fill":
        fill(count)
        return
    work = dict(steps())[name]
    wall, cpu = time.perf_counter(), time.process_time()
    work()
    print(f"  {name}: {time.perf_counter() - wall:.2f} s ({time.process_time() - cpu:.2f} s of CPU)", end="")


@click.command(help=__doc__)
@click.option("--labels", default=20_000, type=click.IntRange(LABELS_A_STUDY))
@click.option("--sqlite", is_flag=True, help="As on a laptop, and not on PostgreSQL.")
@click.option("--step", hidden=True)
def main(labels: int, sqlite: bool, step: str | None) -> None:
    if step:
        run_step(step, labels)
        return
    from tests.harness.services import postgres

    with ExitStack() as stack:
        os.environ["GAZEMARK_DATA_DIR"] = stack.enter_context(tempfile.TemporaryDirectory())
        os.environ["DATABASE_URL"] = "" if sqlite else stack.enter_context(postgres())
        os.environ["REDIS_URL"] = ""
        print(f"{labels:,} labels on {'SQLite' if sqlite else 'PostgreSQL'}; each step in a fresh process", flush=True)
        for name in ("fill", "csv", "jsonl", "parquet", "freeze", "freeze again", "compare"):
            cost = run_python("-m", "benchmarks.datasets", f"--labels={labels}", f"--step={name}")
            if name != "fill":
                print(f", peak {cost.peak_mb:.0f} MB", flush=True)


if __name__ == "__main__":
    main()
