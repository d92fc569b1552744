from datetime import timedelta
from functools import partial
from typing import Any, Self

from django.db import models, transaction
from django.db.models.signals import post_delete
from django.dispatch import receiver

from gazemark.platform.access import ADMINS, Access
from gazemark.platform.models import Job, Project, Record, User
from gazemark.studies.models import Series

EXPORT_LIFETIME = timedelta(days=7)


class Product(Record):
    """A file that a job writes once."""

    created_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    job = models.ForeignKey(Job, models.RESTRICT, related_name="+")
    file = models.FileField(max_length=200, blank=True)

    class Meta:
        abstract = True


class DatasetVersion(Product):
    """Its file is a snapshot, which holds all that exports need except pixels."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="dataset_versions", db_index=False)
    number = models.PositiveIntegerField()
    name = models.CharField(max_length=120)
    description = models.TextField(blank=True, max_length=2000)
    selection = models.JSONField()
    validation = models.FloatField(help_text="The share of patients held out for validation.")
    test = models.FloatField(help_text="The share of patients held out for testing.")
    allow_unknown_patients = models.BooleanField(default=False)
    content_hash = models.CharField(max_length=64, blank=True, help_text="SHA-256. Empty until it has been built.")
    summary = models.JSONField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "number"], name="versions_are_numbered")]


class VersionCounter(models.Model):
    """A number that has been cited never comes to mean another version, even once its own is deleted."""

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="+")
    last = models.PositiveIntegerField(default=0)


class VersionSeries(models.Model):
    """Keeps a series from being deleted under a version that has labels on it."""

    version = models.ForeignKey(DatasetVersion, models.CASCADE, related_name="+", db_index=False)
    series = models.ForeignKey(Series, models.RESTRICT, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["version", "series"], name="version_lists_a_series_once")]


class ExportQuerySet(models.QuerySet["Export"]):
    def visible_to(self, access: Access) -> Self:
        """Gaze and voice are personal, and archives are the admins' business."""
        exports = self.filter(project=access.project)
        return exports if access.role in ADMINS else exports.exclude(format=Export.Format.RECORDINGS).filter(archive="")


class Export(Product):
    class Format(models.TextChoices):
        CSV = "csv", "CSV"
        JSONL = "jsonl", "JSON Lines"
        PARQUET = "parquet", "Parquet"
        COCO = "coco", "COCO"
        YOLO = "yolo", "YOLO"
        NIFTI = "nifti", "NIfTI"
        NNUNET = "nnunet", "nnU-Net"
        DICOM = "dicom", "DICOM SEG and SR"
        RECORDINGS = "recordings", "Recording folders"

    project = models.ForeignKey(Project, models.CASCADE, related_name="exports")
    version = models.ForeignKey(DatasetVersion, models.CASCADE, null=True, related_name="exports")
    format = models.CharField(max_length=16, choices=Format)
    images = models.BooleanField(default=False, help_text="With the de-identified images. For `csv` and `dicom`.")
    voice = models.BooleanField(default=False, help_text="With audio and transcripts. For `recordings`.")
    archive = models.CharField(max_length=200, blank=True, help_text="Where `dicom` is also sent, by STOW-RS.")
    allow_unknown_patients = models.BooleanField(default=False)

    file_name = models.CharField(max_length=100, blank=True)
    size = models.BigIntegerField(null=True, help_text="In bytes.")
    labels = models.BigIntegerField(null=True, help_text="How many were written.")
    omitted = models.JSONField(default=list)
    omissions = models.FileField(max_length=200, blank=True)

    objects = ExportQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["created_at"])]

    @property
    def is_table(self) -> bool:
        """One file with every label, where the other exports are zipped folders."""
        return self.format in (self.Format.CSV, self.Format.JSONL, self.Format.PARQUET) and not self.images

    @property
    def is_split(self) -> bool:
        return not self.is_table and self.format not in (self.Format.DICOM, self.Format.RECORDINGS)


@receiver(post_delete, sender=DatasetVersion)
@receiver(post_delete, sender=Export)
def _delete_files(instance: Product, **_: Any) -> None:
    for file in (instance.file, getattr(instance, "omissions", None)):
        if file:
            transaction.on_commit(partial(file.storage.delete, file.name))
    Job.objects.filter(pk=instance.job_id).delete()
