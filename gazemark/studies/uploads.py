"""Resumable uploads. An upload is its files' bytes end to end, sent in numbered chunks in any order.

Chunks and the list of names wait in storage, where any worker can reach them, and never enter the database.
"""

import json
import math
import shutil
from collections.abc import Iterable, Iterator, Sequence
from datetime import timedelta
from pathlib import Path, PurePosixPath
from typing import IO, Any, NamedTuple
from uuid import UUID, uuid4

from django.conf import settings
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Exists, OuterRef
from django.utils import timezone

from gazemark.platform import jobs
from gazemark.platform.errors import ConflictError, InputError
from gazemark.platform.models import Job, Project, User
from gazemark.studies import limits
from gazemark.studies.models import PendingFolder, Upload, UploadChunk
from gazemark.studies.pixels import delete_folder
from gazemark.studies.sources.files import escapes

CHUNK_BYTES = 8 * limits.MIB
ABANDONED_AFTER = timedelta(hours=24)
NAME_BYTES = 255
JOB_KIND = "import"


class Item(NamedTuple):
    """A file, or a study to pull: then `path` is its UID."""

    path: str
    size: int = 0


def start_upload(project: Project, user: User, items: Sequence[Item], archive: str = "") -> Upload:
    items = [Item(PurePosixPath(item.path.replace("\\", "/")).as_posix(), item.size) for item in items]
    _check(items)
    size = sum(item.size for item in items)
    upload = Upload.objects.create(project=project, created_by=user, archive=archive, size=size, file_count=len(items))
    default_storage.save(f"{_folder(upload.id)}/items.json", ContentFile(json.dumps(items).encode()))
    return upload


def items_of(upload: Upload) -> list[Item]:
    with default_storage.open(f"{_folder(upload.id)}/items.json") as file:
        return [Item(*item) for item in json.load(file)]


def missing_chunks(upload: Upload) -> list[int]:
    if upload.state != Upload.State.OPEN:
        return []
    return sorted(set(range(_chunk_count(upload))) - {chunk.number for chunk in upload.chunks.all()})


def put_chunk(upload: Upload, number: int, content: bytes) -> None:
    """Sending a chunk again changes nothing."""
    if number >= _chunk_count(upload):
        raise InputError(f"This upload has {_chunk_count(upload)} chunks, numbered from 0.")
    if len(content) != (expected := min(CHUNK_BYTES, upload.size - number * CHUNK_BYTES)):
        raise InputError(f"Chunk {number} must have {expected} bytes, not {len(content)}.")
    path = default_storage.save(f"{_folder(upload.id)}/{number}-{uuid4().hex}", ContentFile(content))
    with transaction.atomic():
        is_open = Upload.objects.filter(pk=upload.pk, state=Upload.State.OPEN).update(touched_at=timezone.now())
        is_first = (
            is_open and UploadChunk.objects.get_or_create(upload=upload, number=number, defaults={"path": path})[1]
        )
    if not is_first:
        default_storage.delete(path)
    if not is_open:
        raise ConflictError("This upload is no longer open.")


def put_files(upload: Upload, files: Iterable[IO[bytes]]) -> None:
    """Sends all chunks at once, from the files in the order of the upload's list."""
    number, pending = 0, bytearray()
    for file in files:
        while piece := file.read(CHUNK_BYTES - len(pending)):
            pending += piece
            if len(pending) == CHUNK_BYTES:
                put_chunk(upload, number, bytes(pending))
                number, pending = number + 1, bytearray()
    if pending:
        put_chunk(upload, number, bytes(pending))


@transaction.atomic
def finish_upload(upload: Upload) -> Upload:
    """Queues the import. Asking again changes nothing."""
    upload = Upload.objects.select_for_update().get(pk=upload.pk)
    if upload.state == Upload.State.OPEN:
        if missing := missing_chunks(upload):
            raise ConflictError(f"{len(missing)} chunks have not arrived, the first being number {missing[0]}.")
        upload.state, upload.touched_at = Upload.State.QUEUED, timezone.now()
        upload.save()
        jobs.enqueue(JOB_KIND, upload.project, upload.id, user=upload.created_by)
    elif not Job.objects.filter(subject=upload.id).exists():
        raise ConflictError("This upload was cancelled or left for too long. Start it again.")
    return upload


def cancel_upload(upload: Upload) -> None:
    # Closing it first keeps a late `finish_upload` from queueing files that are about to go.
    if not Upload.objects.filter(pk=upload.pk, state=Upload.State.OPEN).update(state=Upload.State.QUEUED):
        raise ConflictError("This upload is no longer open.")
    discard_upload(upload.id)
    upload.delete()


def discard_upload(upload_id: UUID) -> None:
    """Deletes everything of an upload that may identify a patient. Safe to call twice."""
    delete_folder(_folder(upload_id))
    shutil.rmtree(local_folder(upload_id), ignore_errors=True)
    UploadChunk.objects.filter(upload=upload_id).delete()
    Upload.objects.filter(pk=upload_id).update(state=Upload.State.ENDED)


def sweep_uploads() -> None:
    """Discards uploads that were abandoned, and what a killed worker or a deleted project left behind."""
    has_work = Exists(Job.objects.unfinished().filter(subject=OuterRef("pk")))
    idle = Upload.objects.filter(state=Upload.State.OPEN, touched_at__lt=timezone.now() - ABANDONED_AFTER)
    jobless = Upload.objects.filter(~has_work, state=Upload.State.QUEUED)
    leftovers = {*idle.values_list("id", flat=True), *jobless.values_list("id", flat=True)}
    on_disk = {*_staged_ids(), *(UUID(path.name.removeprefix("upload-")) for path in _scratch().glob("upload-*"))}
    in_use = Upload.objects.filter(id__in=on_disk).exclude(state=Upload.State.ENDED).values_list("id", flat=True)
    for upload_id in leftovers | (on_disk - set(in_use)):
        discard_upload(upload_id)
    for pending in PendingFolder.objects.filter(created_at__lt=timezone.now() - ABANDONED_AFTER):
        with transaction.atomic():
            if PendingFolder.objects.filter(id=pending.id).delete()[0]:
                delete_folder(pending.path)


def local_folder(upload_id: UUID) -> Path:
    return _scratch() / f"upload-{upload_id}"


def chunks_of(upload: Upload) -> Iterator[bytes]:
    for chunk in upload.chunks.order_by("number"):
        with default_storage.open(chunk.path) as file:
            yield file.read()


def _scratch() -> Path:
    return settings.DATA_DIR / "staging"


def _folder(upload_id: Any) -> str:
    return f"uploads/{upload_id}"


def _staged_ids() -> list[UUID]:
    try:
        return [UUID(name) for name in default_storage.listdir("uploads")[0]]
    except FileNotFoundError:
        return []


def _chunk_count(upload: Upload) -> int:
    return math.ceil(upload.size / CHUNK_BYTES)


def _check(items: Sequence[Item]) -> None:
    """Files are named by position: a message may be logged or shown to others."""
    if not 0 < len(items) <= limits.FILES:
        raise InputError(f"An upload holds from 1 to {limits.FILES:,} files.")
    if sum(item.size for item in items) > limits.UPLOAD_BYTES:
        raise InputError(f"An upload holds at most {limits.UPLOAD_BYTES // limits.GIB} GiB. Send it in parts.")
    for position, (path, _) in enumerate(items, 1):
        if path == "." or escapes(path) or path.encode(errors="ignore").decode() != path:
            raise InputError(f"The path of file {position} does not stay inside the upload.")
        parts = path.encode(errors="replace").split(b"/")
        if len(path) > limits.PATH_LENGTH or max(map(len, parts)) > NAME_BYTES:
            raise InputError(f"The path of file {position} is too long.")
    seen, folders = set(), {folder for item in items for folder in _folders(item.path)}
    for position, (path, _) in enumerate(items, 1):
        if path in seen or path in folders:
            raise InputError(f"File {position} has the same path as another file or a folder of the upload.")
        seen.add(path)


def _folders(path: str) -> Iterator[str]:
    while path := path.rpartition("/")[0]:
        yield path
