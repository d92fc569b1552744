from typing import Any, Self

import numpy as np
from django.db import models
from django.db.models import Q
from numpy.typing import NDArray

from gazemark.gaze.models import Reading
from gazemark.platform.access import REVIEWERS, Access
from gazemark.platform.models import Project, Record, User
from gazemark.studies.coordinates import Voxel, voxel_to_patient
from gazemark.studies.models import Boxed, Series
from gazemark.studies.references import packing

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
    double_review = models.BooleanField(default=False, help_text="Whether two reviewers decide, blind to each other.")

    @classmethod
    def of(cls, project: Project) -> Self:
        return cls.objects.filter(project=project).first() or cls(project=project)


class Outline(Boxed):
    """A label's box or mask. It never changes, so history can point at it."""

    series = models.ForeignKey(Series, models.CASCADE, related_name="+")
    voxels = models.BigIntegerField()

    def cropped(self) -> NDArray[np.bool_]:
        """(slices, rows, columns) of the box alone. Without a mask it is all true."""
        depth, rows, columns = self.box.shape
        at_origin = packing.Box(0, 0, 0, columns - 1, rows - 1, depth - 1)
        return packing.unpack(bytes(self.packed_mask), at_origin, (rows, columns), 0, depth)


class AnnotationQuerySet(models.QuerySet["Annotation"]):
    def visible_to(self, access: Access) -> Self:
        """Readers are blind to each other, and so are the two of a double review."""
        rows = self.filter(project=access.project)
        if access.role in REVIEWERS:
            return rows.filter(Q(original=None) | Q(reviewer=access.user))
        return rows.filter(original=None, reading__reader=access.user)

    def accepted(self) -> Self:
        return self.filter(status=Annotation.Status.ACCEPTED)

    def placed(self) -> Self:
        return self.filter(x__isnull=False)

    def counts(self) -> dict[str, int]:
        """By status, and the disputed among the proposed."""
        kinds = {status: Q(status=status) for status in Annotation.Status.values}
        kinds["disputed"] = Q(status=Annotation.Status.PROPOSED) & ~Q(dispute="")
        return self.aggregate(**{name: models.Count("status", filter=kind) for name, kind in kinds.items()})


class OriginalsManager(models.Manager["Annotation"]):
    def get_queryset(self) -> AnnotationQuerySet:
        return AnnotationQuerySet(self.model, using=self._db).filter(original=None)


class Annotation(Record):
    """A finding on an image. In double review each reviewer works on a copy, which `objects` leaves out."""

    class Origin(models.TextChoices):
        DICTATION = "dictation"
        ATTENTION = "attention"
        PERSON = "person"
        IMPORT = "import"
        MODEL = "model"

    class Dispute(models.TextChoices):
        READERS = "readers"
        REVIEWERS = "reviewers"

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
    outline = models.ForeignKey(Outline, models.RESTRICT, null=True, related_name="+")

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
    sequence = models.BigIntegerField(null=True, help_text="Its place in the change feed, if it was ever accepted.")

    original = models.ForeignKey("self", models.CASCADE, null=True, related_name="+", db_index=False)
    reviewer = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
    by_consensus = models.BooleanField(default=False, help_text="Whether two reviewers' copies decided it.")
    dispute = models.CharField(max_length=16, choices=Dispute, blank=True, help_text="Who disagreed about it.")

    objects = OriginalsManager.from_queryset(AnnotationQuerySet)()
    with_copies = AnnotationQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["project", "status", "created_at", "id"]),
            models.Index(fields=["project", "status", "confidence"]),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["reading"], condition=Q(finding=NORMAL, original=None), name="one_normal_a_reading"
            ),
            models.UniqueConstraint(
                fields=["original", "reviewer"], condition=Q(original__isnull=False), name="one_copy_a_reviewer"
            ),
            models.UniqueConstraint(fields=["project", "sequence"], name="feed_is_numbered"),
        ]

    @property
    def point(self) -> Voxel | None:
        return None if self.x is None or self.y is None else Voxel(self.x, self.y, self.slice)

    def place(self, point: Voxel) -> None:
        self.x, self.y, self.slice = round(float(point.x), 2), round(float(point.y), 2), int(point.slice)
        lps = voxel_to_patient(Voxel(self.x, self.y, self.slice), self.series.geometry)
        self.lps = lps and [round(millimetres, 3) for millimetres in lps]

    @property
    def copies(self) -> AnnotationQuerySet:
        return Annotation.with_copies.filter(original=self)

    def state(self) -> dict[str, Any]:
        """All that a person can change, as JSON."""
        names = ("status", "finding", "code", "slice", "x", "y", "lps", "confirmed")
        return {name: getattr(self, name) for name in names} | {"outline_id": self.outline_id and str(self.outline_id)}


class Revision(Record):
    """One change by a person. A client may choose the id, so that sending the change twice does no harm."""

    annotation = models.ForeignKey(Annotation, models.CASCADE, related_name="revisions", db_index=False)
    number = models.PositiveIntegerField()
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    before = models.JSONField()
    after = models.JSONField()
    comment = models.TextField(blank=True)
    seconds = models.FloatField(null=True, help_text="How long the author looked, as their page measured it.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["annotation", "number"], name="revisions_are_numbered")]


class Claim(models.Model):
    """Keeps an annotation out of other reviewers' queues for a while."""

    annotation = models.ForeignKey(Annotation, models.CASCADE, related_name="claims", db_index=False)
    reviewer = models.ForeignKey(User, models.CASCADE, related_name="+")
    until = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["annotation", "reviewer"], name="one_claim_a_reviewer")]


class Feed(models.Model):
    """Counts the changes to a project's accepted labels."""

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="+")
    last = models.BigIntegerField(default=0)
