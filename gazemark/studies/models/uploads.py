from django.db import models

from gazemark.platform.models import Project, Record, User
from gazemark.studies.models.images import Series


class Upload(Record):
    """Files on their way in, from a browser or an archive. Their names and bytes are staged outside the database."""

    class State(models.TextChoices):
        OPEN = "open"
        QUEUED = "queued"
        ENDED = "ended"

    project = models.ForeignKey(Project, models.CASCADE, related_name="uploads")
    created_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    archive = models.CharField(max_length=100, blank=True, help_text="The DICOMweb archive that it pulls from.")
    state = models.CharField(max_length=8, choices=State, default=State.OPEN)
    size = models.BigIntegerField(default=0)
    file_count = models.IntegerField()
    counts = models.JSONField(null=True)
    touched_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        indexes = [models.Index(fields=["project", "created_at"]), models.Index(fields=["state", "touched_at"])]


class UploadChunk(models.Model):
    """Says that a chunk is whole in storage."""

    upload = models.ForeignKey(Upload, models.CASCADE, related_name="chunks")
    number = models.IntegerField()
    path = models.CharField(max_length=200)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["upload", "number"], name="upload_chunk_is_unique")]

    def __str__(self) -> str:
        return f"Chunk {self.number}"


class PendingFolder(Record):
    """Storage that an import is filling. The row goes when its series are saved, so one that stays marks a crash."""

    path = models.CharField(max_length=150)


class Outcome(models.TextChoices):
    IMPORTED = "imported"
    HELD = "held"
    DUPLICATE = "duplicate"
    REFERENCE = "reference"
    MANIFEST = "manifest"
    SKIPPED = "skipped"
    FAILED = "failed"


class ReportLine(models.Model):
    """What became of one file. It is known by its position, since its name may identify a patient."""

    upload = models.ForeignKey(Upload, models.CASCADE, related_name="report")
    position = models.IntegerField(help_text="In the upload's list of files, or of studies pulled, from 0.")
    entry = models.IntegerField(null=True, help_text="Among the files of that zip or study, from 0.")
    outcome = models.CharField(max_length=10, choices=Outcome)
    message = models.CharField(max_length=500, blank=True)
    series = models.ForeignKey(Series, models.SET_NULL, null=True, related_name="+")

    def __str__(self) -> str:
        return f"File {self.position}: {self.outcome}"
