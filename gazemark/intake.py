"""Files come into a project, as studies or as recorded readings."""

import tempfile
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import transaction

from gazemark.gaze.models import Reading
from gazemark.platform import projects
from gazemark.platform.jobs import enqueue, job, upkeep
from gazemark.platform.models import Job, Project, User
from gazemark.platform.progress import Progress, portion
from gazemark.studies.models import Upload
from gazemark.studies.uploads import discard_upload, sweep_uploads

MANIFEST = "recording.json"
DEMO_PROJECT = "Demo"
DEMO_DESCRIPTION = "A simulated reading of a head phantom, with a synthetic voice. No patient and no reader is real."

upkeep(sweep_uploads)


def recordings_under(path: Path) -> list[Path]:
    return [path.parent] if path.name == MANIFEST else sorted(found.parent for found in path.rglob(MANIFEST))


def take_recording(
    project: Project, folder: Path, user: User | None, progress: Progress, confined: Path | None = None
) -> tuple[Reading, bool]:
    """Store the reading, and start on its labels unless that has been done. Also says whether it is new."""
    from gazemark.gaze.services import import_recording

    reading, is_new = import_recording(project, folder, user=user, confined=confined, progress=progress)
    # Not `is_new`: an import that was killed just here has stored the reading and started nothing.
    if not Job.objects.filter(subject=reading.pk).exists():
        enqueue("transcribe", project, reading.pk, user=user)
    return reading, is_new


@job("import", "Import", discard_input=lambda ended: discard_upload(ended.subject), sees_identity=True)
def take_upload(current: Job, progress: Progress) -> dict[str, Any]:
    from gazemark.studies.upload_import import import_upload, staged_folder

    upload = Upload.objects.get(pk=current.subject)
    with staged_folder(upload, portion(progress, 0, 0.15)) as root:
        folders, progress = recordings_under(root), portion(progress, 0.15, 1)
        if not folders:
            return import_upload(upload, root, progress)
        readings = []
        for index, folder in enumerate(folders):
            step = portion(progress, index / len(folders), (index + 1) / len(folders))
            reading, is_new = take_recording(current.project, folder, current.created_by, step, confined=root)
            readings.append({"id": str(reading.pk), "name": reading.name, "is_new": is_new})
        return {"readings": readings}


@transaction.atomic
def add_demo() -> None:
    """Once for each installation. A worker makes the files, so the server is ready at once."""
    if not Job.objects.filter(kind="demo").exists() and not projects.project_named(DEMO_PROJECT):
        project = projects.create_project(projects.owner(), DEMO_PROJECT, description=DEMO_DESCRIPTION)
        enqueue("demo", project, project.pk, user=projects.owner())


@job("demo", "Make the demo reading")
def make_demo(current: Job, progress: Progress) -> None:
    from gazemark.demo import write_demo

    progress(0, "Drawing the head phantom")
    with tempfile.TemporaryDirectory(dir=settings.DATA_DIR) as folder:
        write_demo(Path(folder))
        take_recording(current.project, Path(folder), current.created_by, portion(progress, 0.6, 1))
