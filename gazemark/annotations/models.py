from typing import Any, Self

from django.db import models
from django.db.models import Q

from gazemark.gaze.models import Reading
from gazemark.platform.access import REVIEWERS, Access
from gazemark.platform.models import Project, Record, User
from gazemark.studies.coordinates import Voxel, voxel_to_patient
from gazemark.studies.models import Series

NORMAL = "normal"
"""The finding of a study that a person marked as having none."""


class LabellingSettings(models.Model):
    class Method(models.TextChoices):
        DEFAULT = "default"
        PAPER = "paper"

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="+")
    method = models.CharField(max_length=16, choices=Method, default=Method.DEFAULT, help_text="How fusion works.")
    confirmation_accepts = models.BooleanField(
        default=False, help_text="Whether a reader's confirmation accepts a label without independent review."
    )

    @classmethod
    def of(cls, project: Project) -> Self:
        return cls.objects.filter(project=project).first() or cls(project=project)


class AnnotationQuerySet(models.QuerySet["Annotation"]):
    def visible_to(self, access: Access) -> Self:
        """Readers are blind to each other."""
        rows = self.filter(project=access.project)
        return rows if access.role in REVIEWERS else rows.filter(reading__reader=access.user)

    def accepted(self) -> Self:
        return self.filter(status=Annotation.Status.ACCEPTED)

    def placed(self) -> Self:
        return self.filter(x__isnull=False)


class Annotation(Record):
    class Origin(models.TextChoices):
        DICTATION = "dictation"
        ATTENTION = "attention"
        PERSON = "person"

    class Status(models.TextChoices):
        PROPOSED = "proposed"
        ACCEPTED = "accepted"
        REJECTED = "rejected"

    project = models.ForeignKey(Project, models.CASCADE, related_name="annotations", db_index=False)
    series = models.ForeignKey(Series, models.RESTRICT, related_name="annotations")
    reading = models.ForeignKey(Reading, models.RESTRICT, null=True, related_name="annotations")
    origin = models.CharField(max_length=16, choices=Origin)
    status = models.CharField(max_length=16, choices=Status, default=Status.PROPOSED)

    slice = models.PositiveIntegerField(help_text="From 0. For an unplaced mention, the slice that was shown.")
    x = models.FloatField(null=True, help_text="Column; 0 is the centre of the first pixel. Null when unplaced.")
    y = models.FloatField(null=True, help_text="Row.")
    lps = models.JSONField(null=True)

    finding = models.CharField(max_length=120, blank=True, help_text="Empty for a region that nobody has named.")
    code = models.CharField(max_length=120, blank=True)
    uncertain = models.BooleanField(default=False)
    side = models.CharField(max_length=16, blank=True)
    location = models.CharField(max_length=200, blank=True)
    size_mm = models.FloatField(null=True)

    time = models.FloatField(null=True, help_text="When it was named or looked at, on the reading's clock.")
    confidence = models.FloatField(default=0)
    words = models.JSONField(default=list)
    provenance = models.JSONField(default=dict)

    confirmed = models.BooleanField(default=False, help_text="By the reader. This is not acceptance.")
    touched = models.BooleanField(default=False, help_text="A person has acted on it, so processing leaves it alone.")
    revision = models.PositiveIntegerField(default=1)
    decided_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    decided_at = models.DateTimeField(null=True)

    objects = AnnotationQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["project", "status", "created_at", "id"]),
            models.Index(fields=["project", "status", "confidence"]),
        ]
        constraints = [
            models.UniqueConstraint(fields=["reading"], condition=Q(finding=NORMAL), name="one_normal_a_reading")
        ]

    @property
    def point(self) -> Voxel | None:
        return None if self.x is None or self.y is None else Voxel(self.x, self.y, self.slice)

    def place(self, point: Voxel) -> None:
        self.x, self.y, self.slice = round(float(point.x), 2), round(float(point.y), 2), int(point.slice)
        lps = voxel_to_patient(Voxel(self.x, self.y, self.slice), self.series.geometry)
        self.lps = lps and [round(millimetres, 3) for millimetres in lps]

    def reviewable_state(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("status", "finding", "slice", "x", "y", "confirmed")}


class Revision(Record):
    """One change by a person."""

    annotation = models.ForeignKey(Annotation, models.CASCADE, related_name="revisions", db_index=False)
    number = models.PositiveIntegerField()
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    before = models.JSONField()
    after = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["annotation", "number"], name="revisions_are_numbered")]
