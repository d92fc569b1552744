from typing import Self

from django.db import models
from django.utils import timezone

from gazemark.platform.access import CONTRIBUTORS, REVIEWERS, Access
from gazemark.platform.models import Project, Record, User
from gazemark.studies.models import Series


class ReadingQuerySet(models.QuerySet["Reading"]):
    def visible_to(self, access: Access) -> Self:
        """Voice and gaze are personal, and readers are blind to each other."""
        readings = self.filter(project=access.project)
        if access.role in REVIEWERS:
            return readings
        return readings.filter(reader=access.user) if access.role in CONTRIBUTORS else readings.none()


class Reading(Record):
    """Someone's gaze, voice and view log. Times are seconds on the reading's own clock."""

    class Kind(models.TextChoices):
        IMPORTED = "imported"
        LIVE = "live"

    class Status(models.TextChoices):
        RECORDING = "recording"
        PAUSED = "paused"
        ENDED = "ended"
        ABANDONED = "abandoned"

    project = models.ForeignKey(Project, models.CASCADE, related_name="readings")
    reader = models.ForeignKey(User, models.SET_NULL, null=True, related_name="readings")
    imported_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    name = models.CharField(max_length=200)
    kind = models.CharField(max_length=16, choices=Kind, default=Kind.IMPORTED)
    status = models.CharField(max_length=16, choices=Status, default=Status.ENDED)
    gaze_source = models.CharField(max_length=80, blank=True, help_text="`pointer`, a tracker or a file format.")
    simulated = models.BooleanField(default=False)
    start = models.FloatField(default=0, help_text="The first time on the reading's clock.")
    duration = models.FloatField(default=0)
    has_audio = models.BooleanField(default=False)
    audio_start = models.FloatField(default=0)
    series = models.ManyToManyField(Series, through="ShownSeries", related_name="readings")
    quality = models.JSONField(default=list, help_text="A report for each screen, once it has been processed.")
    fingerprint = models.CharField(max_length=64, blank=True, help_text="Of an imported reading's content.")
    active_at = models.DateTimeField(default=timezone.now, help_text="When its reader was last heard from.")

    objects = ReadingQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["project", "fingerprint"], condition=~models.Q(fingerprint=""), name="imported_once"
            )
        ]
        indexes = [models.Index(fields=["project", "created_at"]), models.Index(fields=["status"])]

    def __str__(self) -> str:
        return self.name

    @property
    def has_ended(self) -> bool:
        return self.status in (self.Status.ENDED, self.Status.ABANDONED)

    @property
    def end(self) -> float:
        return self.start + self.duration


class ShownSeries(models.Model):
    """Keeps a series from being deleted under a reading that showed it."""

    reading = models.ForeignKey(Reading, models.CASCADE, related_name="+", db_index=False)
    series = models.ForeignKey(Series, models.RESTRICT, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["reading", "series"], name="series_is_listed_once")]

    def __str__(self) -> str:
        return f"series {self.series_id} of reading {self.reading_id}"


class Stream(models.Model):
    """One sender's sequence of chunks of one kind."""

    class Kind(models.TextChoices):
        GAZE = "gaze", "Imported gaze, in pixels of the screen"
        DISPLAYS = "displays", "Imported views"
        OGG = "ogg", "Pieces of an imported audio file"
        SOUND = "sound", "16 kHz mono audio"
        STATES = "states", "What a browser window showed"
        POINTER = "pointer", "The pointer, in CSS pixels of the page"
        TRACKER = "tracker", "Uncalibrated gaze, in fractions of the screen"

    reading = models.ForeignKey(Reading, models.CASCADE, related_name="streams", db_index=False)
    name = models.CharField(max_length=100)
    kind = models.CharField(max_length=16, choices=Kind)
    screen = models.PositiveSmallIntegerField(default=0)
    origin = models.FloatField(default=0, help_text="The zero of the reading's clock, on the clock of the content.")
    details = models.JSONField(default=dict, help_text="The screen, source, targets or calibration.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["reading", "name"], name="stream_name_is_unique")]

    def __str__(self) -> str:
        return f"{self.kind} stream {self.name}"


class Chunk(models.Model):
    """Written once and never changed. `start` and `end` are on the reading's clock."""

    stream = models.ForeignKey(Stream, models.CASCADE, related_name="chunks", db_index=False)
    number = models.PositiveIntegerField()
    start = models.FloatField()
    end = models.FloatField()
    digest = models.BigIntegerField(default=0, help_text="Of what was sent, to tell a resend from another chunk.")
    data = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["stream", "number"], name="chunk_number_is_unique")]

    def __str__(self) -> str:
        return f"chunk {self.number}"
