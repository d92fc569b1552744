from typing import Self

from django.db import models

from gazemark.gaze.models import Reading
from gazemark.platform.access import Access
from gazemark.platform.models import Project, Record
from gazemark.studies.models import Study


class StudyAttentionQuerySet(models.QuerySet["StudyAttention"]):
    def visible_to(self, access: Access) -> Self:
        return self.filter(project=access.project, reading__in=Reading.objects.visible_to(access))

    def described(self) -> Self:
        """With what names a row, and without its gaze."""
        return self.select_related("reading__reader", "study").defer("packed", "reading__quality")

    def read_more_than_once(self) -> Self:
        others = StudyAttention.objects.filter(study=models.OuterRef("study"), dwell__gt=0)
        return self.filter(models.Exists(others.exclude(pk=models.OuterRef("pk"))))


class StudyAttention(Record):
    """How one study was looked at in one reading. It is derived, and keeps its id when it is derived again."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    reading = models.ForeignKey(Reading, models.CASCADE, related_name="attention")
    study = models.ForeignKey(Study, models.RESTRICT, related_name="+")
    position = models.PositiveIntegerField(help_text="Among the reading's studies, in order of first showing.")
    version = models.CharField(max_length=16, help_text="Of the method.")
    start = models.FloatField(null=True, help_text="Of the gaze on it, on the reading's clock.")
    end = models.FloatField(null=True)
    dwell = models.FloatField(help_text="Seconds of gaze on its images.")
    node_count = models.PositiveIntegerField()
    edge_count = models.PositiveIntegerField()
    region_count = models.PositiveIntegerField()
    coverage = models.FloatField(help_text="The share of the shown series' pixels within 2.5 degrees of the gaze.")
    drilling_index = models.FloatField(null=True, help_text="0 for a scanner, 1 for a driller; null without scrolling.")
    comparison_error = models.FloatField(null=True, help_text="The Laplacian error at edge ratio 0.9.")
    stacks = models.JSONField(help_text="The ids of the series that were shown.")
    packed = models.BinaryField(help_text="The gaze path and the cluster of each of its samples.")

    objects = StudyAttentionQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["project", "created_at"])]
