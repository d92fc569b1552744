"""Making dataset versions."""

import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, TYPE_CHECKING, Any

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction

from gazemark.datasets.models import DatasetVersion, Product, VersionCounter, VersionSeries
from gazemark.datasets.selection import Selection
from gazemark.datasets.splits import Splitter
from gazemark.platform import jobs
from gazemark.platform.errors import ConflictError, InputError
from gazemark.platform.models import Project, User
from gazemark.platform.progress import Progress, portion
from gazemark.studies.models import pseudonyms_of

if TYPE_CHECKING:
    from gazemark.datasets.snapshots import Snapshot

NO_LABELS = "No label matches. Only accepted labels count, unless proposals are asked for."


def check_splittable(project: Project, selection: Selection, allow_unknown_patients: bool) -> None:
    if not selection.included(project).exists():
        raise InputError(NO_LABELS)
    if not allow_unknown_patients and (warning := selection.studies_in(project).patient_warning()):
        raise ConflictError(f"{warning} Or allow unknown patients: each such study is then split on its own.")


def check_split(snapshot: "Snapshot", allow_unknown_patients: bool) -> None:
    """The labels may have changed while the job waited."""
    if not snapshot.summary["studies"]:
        raise InputError(NO_LABELS)
    if snapshot.summary["studies_without_patient"] and not allow_unknown_patients:
        raise InputError("A study whose patient is unknown has been labelled since you asked, so nothing was split.")


def create_version(project: Project, user: User, **fields: Any) -> DatasetVersion:
    check_splittable(project, Selection(**fields["selection"]), fields["allow_unknown_patients"])
    with transaction.atomic():
        counter, _ = VersionCounter.objects.select_for_update().get_or_create(project=project)
        counter.last += 1
        counter.save()
        version = DatasetVersion(project=project, created_by=user, number=counter.last, **fields)
        version.job = jobs.enqueue("dataset", project, version.pk, user=user)
        version.save()
    return version


def build_version(version: DatasetVersion, progress: Progress) -> None:
    from gazemark.datasets.rows import IS_INCLUDED
    from gazemark.datasets.snapshots import take_snapshot

    if version.content_hash:
        return
    splitter = Splitter(pseudonyms_of(version.project), version.validation, version.test)
    with tempfile.TemporaryFile(dir=settings.DATA_DIR) as file:
        selection = Selection(**version.selection)
        snapshot = take_snapshot(file, version.project, selection, splitter, portion(progress, 0, 0.85))
        check_split(snapshot, version.allow_unknown_patients)
        for frame in snapshot.frames(portion(progress, 0.85, 1)):
            used = frame.filter(IS_INCLUDED)["series_id"].unique()
            pins = [VersionSeries(version_id=version.pk, series_id=series) for series in used]
            VersionSeries.objects.bulk_create(pins, ignore_conflicts=True)
        store_once(version, {"file": file}, content_hash=snapshot.content_hash, summary=snapshot.summary)


def store_once(product: Product, files: dict[str, IO[bytes]], **fields: Any) -> None:
    """Of two workers the first wins, and nothing is kept for a product that was deleted meanwhile."""
    names = {field: default_storage.save(f"datasets/{uuid.uuid4()}", File(file)) for field, file in files.items()}
    if not type(product)._default_manager.filter(pk=product.pk, file="").update(**names, **fields):
        for name in names.values():
            default_storage.delete(name)


def check_built(version: DatasetVersion) -> None:
    if not version.content_hash:
        raise ConflictError(f"Version {version.number} has not been built yet.")


@contextmanager
def opened(version: DatasetVersion) -> Iterator["Snapshot"]:
    from gazemark.datasets.snapshots import read_snapshot

    check_built(version)
    with default_storage.open(str(version.file.name)) as file:
        yield read_snapshot(file)
