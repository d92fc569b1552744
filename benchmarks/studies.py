"""Reading and importing a CT of 512 x 512 x 300 beside SimpleITK, and what grows with size.

The CT is the 16 real slices of the chest volume, repeated at new positions under shuffled names.
"""

import io
import os
import shutil
import sys
import tempfile
import time
import uuid
import zipfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import django
import imagecodecs
import numpy as np
import pydicom
import SimpleITK
from pydicom import uid
from pydicom.encaps import encapsulate

from benchmarks.measuring import DATA, best_seconds, run_python
from gazemark.studies.sources import open_images

ENCODERS: dict[uid.UID, Callable[[Any], Any]] = {
    uid.JPEGLosslessSV1: lambda values: imagecodecs.jpeg8_encode(values.view("u2"), lossless=True, bitspersample=16),
    uid.JPEG2000Lossless: lambda values: imagecodecs.jpeg2k_encode(values, codecformat="j2k", reversible=True),
}
STUDIES_IN_LARGE_PROJECT = 20_000


def write_ct(folder: Path, slices: int, syntax: uid.UID | None = None) -> Path:
    with zipfile.ZipFile(DATA / "volumes/chest_ct_LIDC-IDRI-0001.zip") as archive:
        real = [pydicom.dcmread(io.BytesIO(archive.read(name))) for name in archive.namelist()]
    if syntax:
        for dataset in real:
            dataset.add_new("PixelData", "OB", encapsulate([bytes(ENCODERS[syntax](dataset.pixel_array))]))
            dataset.file_meta.TransferSyntaxUID = syntax
    folder.mkdir()
    for index, name in enumerate(np.random.default_rng(0).permutation(slices)):
        dataset = real[index % len(real)]
        dataset.SOPInstanceUID, dataset.ImagePositionPatient = uid.generate_uid(), [-166, -171.7, -1.25 * index]
        dataset.save_as(folder / f"{name}.dcm")
    return folder


def read_with_simpleitk(folder: Path) -> Any:
    reader = SimpleITK.ImageSeriesReader()
    reader.SetFileNames(reader.GetGDCMSeriesFileNames(str(folder)))
    return reader.Execute()


def compare_reading(name: str, folder: Path, repeats: int) -> float:
    """Prints both times, and returns SimpleITK's."""
    results: dict[str, Any] = {}
    theirs = best_seconds(lambda: results.update(theirs=read_with_simpleitk(folder)), repeats)
    ours = best_seconds(lambda: results.update(ours=open_images(folder)[0].volume()), repeats)
    if not np.array_equal(results["ours"], SimpleITK.GetArrayViewFromImage(results["theirs"])):
        sys.exit(f"{name}: the two readers disagree")
    print(f"Decode and order, {name}: {ours:.2f} s; SimpleITK {theirs:.2f} s; {theirs / ours:.1f}x as fast")
    return theirs


def new_project(studies: int = 0) -> Any:
    from gazemark.platform import projects
    from gazemark.studies.batch import import_path
    from gazemark.studies.models import Series, Study

    project = projects.create_project(projects.owner(), uuid.uuid4().hex)
    if studies:
        import_path(project, next((DATA / "brain/test/images").iterdir()))
        template = project.series.values().get()
        rows = Study.objects.bulk_create(Study(project=project, name=f"S-{number}") for number in range(studies))
        own = ({"id": uuid.uuid4(), "study_id": row.id, "key": row.id.hex, "fingerprint": row.id.hex} for row in rows)
        Series.objects.bulk_create(Series(**template | fields) for fields in own)
    return project


def import_seconds(path: Path, project: Any) -> float:
    from gazemark.studies.batch import import_path

    return best_seconds(partial(import_path, project, path), 1)


def measure_server(ct: Path, pictures: Path) -> None:
    from tests.harness.server import running_server

    def upload(folder: Path) -> tuple[str, float]:
        project, started = server.new_project(), time.perf_counter()
        api, files = f"projects/{project['id']}", sorted(folder.iterdir())
        listed = [{"path": file.name, "size": file.stat().st_size} for file in files]
        opened = server.admin.post(f"{api}/uploads/", json={"files": listed}).raise_for_status().json()
        stream = io.BytesIO(b"".join(file.read_bytes() for file in files))
        for number in opened["missing"]:
            server.admin.put(
                f"{api}/uploads/{opened['id']}/chunks/{number}/", content=stream.read(opened["chunk_size"])
            )
        server.admin.post(f"{api}/uploads/{opened['id']}/finish/").raise_for_status()
        if (job := server.finished_jobs(project)[0])["status"] != "succeeded":
            sys.exit(job["error"])
        return api, time.perf_counter() - started

    def milliseconds(*paths: str) -> float:
        return 1000 * best_seconds(lambda: [server.admin.get(path).raise_for_status() for path in paths], 5)

    with running_server(team=False) as server:
        upload(DATA / "brain/test/images")
        api, seconds = upload(pictures)
        print(f"Upload and import 700 pictures: {seconds:.2f} s")
        print(f"A page of 100 studies: {milliseconds(f'{api}/studies/'):.0f} ms")
        api, seconds = upload(ct)
        series = f"{api}/series/{server.admin.everything(f'{api}/series/')[0]['id']}/"
        print(f"Upload and import the CT: {seconds:.2f} s")
        print(f"Its geometry and first slice: {milliseconds(series, f'{series}frames/?start=150'):.0f} ms")
        ranges = [f"{series}frames/?start={start}&count=20" for start in range(0, 300, 20)]
        print(f"All 300 slices: {milliseconds(*ranges):.0f} ms")


def measure_memory(scratch: Path, ct: Path) -> None:
    for slices, folder in ((300, ct), (3000, write_ct(scratch / "long", 3000))):
        cost = run_python("-m", "gazemark", "import", folder, "--project", f"Memory {slices}")
        print(f"gazemark import, {slices} slices: {cost.seconds:.1f} s, peak memory {cost.peak_mb:.0f} MB")


def main(scratch: Path) -> None:
    from django.core.management import call_command

    os.environ |= {"GAZEMARK_DATA_DIR": str(scratch / "data"), "DJANGO_SETTINGS_MODULE": "gazemark.settings"}
    django.setup()
    call_command("migrate", verbosity=0)
    ct, pictures = write_ct(scratch / "ct", 300), DATA / "brain/train/images"

    peer = compare_reading("uncompressed", ct, 3)
    for syntax, name in ((uid.JPEGLosslessSV1, "lossless JPEG"), (uid.JPEG2000Lossless, "JPEG 2000")):
        compare_reading(f"{name}, 100 slices", write_ct(scratch / name, 100, syntax), 2)

    seconds = min(import_seconds(ct, project := new_project()) for _ in range(3))
    print(f"Whole import: {seconds:.2f} s, {seconds / peer:.2f} times SimpleITK's read")
    print(f"The same again, adding nothing: {import_seconds(ct, project):.2f} s")
    empty, large = (
        import_seconds(pictures, new_project()),
        import_seconds(pictures, new_project(STUDIES_IN_LARGE_PROJECT)),
    )
    print(f"700 pictures: {empty:.2f} s; into a project of {STUDIES_IN_LARGE_PROJECT:,} studies: {large:.2f} s")

    measure_server(ct, pictures)
    shutil.rmtree(scratch / "data/files")
    measure_memory(scratch, ct)


if __name__ == "__main__":
    sys.stdout.reconfigure(line_buffering=True)  # type: ignore[union-attr]
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
