import time
from collections import defaultdict
from collections.abc import Iterable
from typing import Any, Self
from uuid import UUID

from django.db import models

from gazemark.gaze.models import Reading
from gazemark.platform.access import READERS
from gazemark.platform.models import Project, Record, User
from gazemark.studies.models import Study

WAITING = "waiting"
FOREVER = 2.0**32


class Worklist(Record):
    project = models.ForeignKey(Project, models.CASCADE, related_name="worklists")
    name = models.CharField(max_length=120)
    shuffled = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.name


class AssignmentQuerySet(models.QuerySet["Assignment"]):
    def progress_of(self, worklists: Iterable[Worklist]) -> dict[UUID, list[dict[str, Any]]]:
        """For each worklist, how many studies each reader has and has ended."""
        shares = (
            self.filter(worklist__in=worklists)
            .values_list("worklist", "reader", "reader__name", "reader__username")
            .annotate(models.Count("pk"), ended=models.Count("pk", models.Q(reading__status=Reading.Status.ENDED)))
            .order_by("reader__name", "reader__username")
        )
        progress = defaultdict(list)
        for worklist, reader, name, username, assigned, ended in shares:
            progress[worklist].append({"id": reader, "name": name or username, "assigned": assigned, "ended": ended})
        return progress


class Assignment(Record):
    """One study for one reader."""

    worklist = models.ForeignKey(Worklist, models.CASCADE, related_name="assignments")
    study = models.ForeignKey(Study, models.CASCADE, related_name="assignments")
    reader = models.ForeignKey(User, models.CASCADE, related_name="assignments")
    position = models.PositiveIntegerField(help_text="In this reader's part of the worklist, from 0.")
    turn = models.PositiveBigIntegerField(db_index=True, help_text="Orders all of a project's assignments.")
    reading = models.OneToOneField(Reading, models.SET_NULL, null=True, related_name="assignment")

    objects = AssignmentQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["worklist", "reader", "study"], name="assigned_once")]

    @property
    def state(self) -> str:
        return self.reading.status if self.reading else WAITING


class Consent(Record):
    """A reader's agreement to be recorded, with the words that they saw."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="consents")
    reader = models.ForeignKey(User, models.CASCADE, related_name="consents")
    wording = models.TextField()
    withdrawn_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["project", "reader"], condition=models.Q(withdrawn_at=None), name="one_standing_consent"
            )
        ]


class Take(models.Model):
    """A stretch of a live reading between two pauses, in Unix seconds."""

    reading = models.ForeignKey(Reading, models.CASCADE, related_name="takes")
    reader = models.ForeignKey(User, models.CASCADE, related_name="+", db_index=False)
    start = models.FloatField()
    end = models.FloatField(default=FOREVER)
    origin = models.FloatField(help_text="The zero of the reading's clock. It moves on with each pause.")
    sweep_at = models.FloatField(null=True, db_index=True, help_text="When to delete gaze that no page vouched for.")

    class Meta:
        indexes = [models.Index(fields=["reader", "end"])]

    def __str__(self) -> str:
        return f"take from {self.start - self.origin:.0f} s"


class Calibration(Record):
    """A monitor, its gaze source and, for a tracker, the fit between them."""

    class Source(models.TextChoices):
        POINTER = "pointer"
        BRIDGE = "bridge"

    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    reader = models.ForeignKey(User, models.CASCADE, related_name="+")
    source = models.CharField(max_length=16, choices=Source)
    screen = models.JSONField()
    matrix = models.JSONField(null=True)
    accuracy = models.JSONField()


class PairingQuerySet(models.QuerySet["Pairing"]):
    def current(self) -> Self:
        return self.filter(ends_at__gt=time.time())

    def of_readers(self) -> Self:
        """Those whose person may still read in the project."""
        return self.filter(
            reader__is_active=True,
            project__memberships__user=models.F("reader"),
            project__memberships__role__in=READERS,
        )


class Pairing(Record):
    """Lets one tracker bridge send gaze for one of a reader's screens."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    reader = models.ForeignKey(User, models.CASCADE, related_name="+")
    screen = models.PositiveSmallIntegerField()
    digest = models.CharField(max_length=64, unique=True, help_text="Of the code, and once paired of the token.")
    paired = models.BooleanField(default=False)
    ends_at = models.FloatField(help_text="In Unix seconds.")
    tracker = models.CharField(max_length=40, blank=True)
    simulated = models.BooleanField(default=False)

    objects = PairingQuerySet.as_manager()
