"""Nothing in these tables identifies a patient: ids, UIDs and file names are stored only as keyed digests."""

import secrets
from functools import cached_property, partial
from typing import Any, Self

import numpy as np
from django.db import models, transaction
from django.db.models.signals import post_delete
from django.dispatch import receiver
from numpy.typing import NDArray

from gazemark.platform.models import Project, Record, User
from gazemark.studies import pixels
from gazemark.studies.coordinates import Geometry
from gazemark.studies.privacy.pseudonyms import Pseudonyms
from gazemark.studies.references import packing
from gazemark.studies.values import Rescale, rescaled

SLICE_KEY_BYTES = 12


class ProjectKey(models.Model):
    """The secret behind a project's pseudonyms. No interface gives it out."""

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="+")
    secret = models.BinaryField()

    def __str__(self) -> str:
        return f"Key of {self.project_id}"


def pseudonyms_of(project: Project) -> Pseudonyms:
    key, _ = ProjectKey.objects.get_or_create(project=project, defaults={"secret": secrets.token_bytes(32)})
    return Pseudonyms(bytes(key.secret))


class Patient(Record):
    project = models.ForeignKey(Project, models.CASCADE, related_name="patients")
    pseudonym = models.CharField(max_length=16)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "pseudonym"], name="patient_is_unique")]

    def __str__(self) -> str:
        return self.pseudonym


class StudyQuerySet(models.QuerySet["Study"]):
    def readable(self) -> Self:
        """With at least one series that anyone in the project may see."""
        return self.filter(models.Exists(Series.objects.readable().filter(study=models.OuterRef("pk"))))

    def with_series(self) -> Self:
        """With `patient`, the current `series`, and `day`: the days since the patient's first study."""
        earlier = self.model._default_manager.filter(patient=models.OuterRef("patient"), shifted_day__isnull=False)
        first_day = models.Subquery(earlier.order_by("shifted_day").values("shifted_day")[:1])
        series = models.Prefetch("series", Series.objects.current().defer("slice_keys", "rescales"))
        return self.select_related("patient").prefetch_related(series).annotate(day=models.F("shifted_day") - first_day)

    def matching(self, words: str) -> Self:
        """Each word must be in a pseudonym or a description, or be a modality."""
        studies = self
        for word in words.split()[:10]:
            in_series = models.Q(description__icontains=word) | models.Q(modality=word.upper())
            found = models.Exists(Series.objects.filter(in_series, study=models.OuterRef("pk")))
            # A short word such as T2 occurs in many pseudonyms by chance.
            how = "icontains" if len(word) > 3 else "istartswith"
            in_names = models.Q((f"name__{how}", word)) | models.Q((f"patient__pseudonym__{how}", word))
            studies = studies.filter(in_names | models.Q(description__icontains=word) | found)
        return studies

    def totals(self) -> dict[str, int]:
        unknown = models.Count("id", filter=models.Q(patient=None))
        patients = models.Count("patient", distinct=True)
        return self.aggregate(studies=models.Count("id"), patients=patients, studies_without_patient=unknown)

    def patient_warning(self) -> str:
        """What must be said before these studies are split into training and test sets; empty if nothing."""
        unknown = self.filter(patient=None).count()
        if not unknown:
            return ""
        return (
            f"The patient of {unknown:,} {'study' if unknown == 1 else 'studies'} is unknown, so a split could put one "
            "patient in both the training and the test set. Import a manifest that names each file's patient."
        )


class Study(Record):
    project = models.ForeignKey(Project, models.CASCADE, related_name="studies")
    patient = models.ForeignKey(Patient, models.CASCADE, null=True, related_name="studies")
    name = models.CharField(max_length=16, help_text="Its pseudonym.")
    description = models.CharField(max_length=64, blank=True)
    shifted_day = models.IntegerField(null=True, help_text="Days since a moment that is secret for each patient.")

    objects = StudyQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="study_is_unique")]
        indexes = [models.Index(fields=["project", "created_at"])]

    def __str__(self) -> str:
        return self.name


class SeriesQuerySet(models.QuerySet["Series"]):
    def current(self) -> Self:
        """In reading order, without those that a later import completed."""
        return self.filter(superseded=False).order_by("number", "phase", "created_at")

    def readable(self) -> Self:
        return self.current().filter(held=False)


class Series(Record):
    """One phase of one series, as a Stack. Its slices never change: a fuller import makes a new row."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="series")
    study = models.ForeignKey(Study, models.CASCADE, related_name="series")
    key = models.CharField(max_length=32, db_index=True, help_text="Equal for the phases and versions of a series.")
    fingerprint = models.CharField(max_length=32, unique=True, help_text="Of its slices, keyed by the project.")
    slice_keys = models.BinaryField()
    superseded = models.BooleanField(default=False, help_text="Whether a fuller series has all its slices.")

    format = models.CharField(max_length=8, help_text="What it was imported from: dicom, nifti or picture.")
    number = models.IntegerField(null=True)
    phase = models.IntegerField(default=0)
    modality = models.CharField(max_length=8)
    description = models.CharField(max_length=64, blank=True)
    b_value = models.FloatField(null=True, help_text="In s/mm².")
    echo_time = models.FloatField(null=True, help_text="In milliseconds.")
    seconds = models.FloatField(null=True, help_text="From the start of the study to that of this acquisition.")

    slices = models.IntegerField()
    rows = models.IntegerField()
    columns = models.IntegerField()
    affine = models.JSONField()
    origins = models.JSONField(null=True)
    in_patient = models.BooleanField(help_text="Whether the affine places it in the patient.")
    calibrated = models.BooleanField(help_text="Whether its spacing is known to be in millimetres.")
    frame_of_reference = models.CharField(max_length=64)

    pixel_format = models.SmallIntegerField(default=pixels.FORMAT)
    folder = models.CharField(max_length=150, help_text="In storage.")
    slices_per_block = models.IntegerField()
    rescales = models.JSONField(help_text="Slope and intercept, once or for each slice.")
    dtype = models.CharField(max_length=8)
    channels = models.SmallIntegerField()
    minimum = models.FloatField()
    maximum = models.FloatField()
    window_center = models.FloatField()
    window_width = models.FloatField()
    inverted = models.BooleanField(help_text="MONOCHROME1: the lowest value is shown white.")

    held = models.BooleanField(default=False, help_text="Whether only admins may see it, until one has looked.")
    hold_reason = models.CharField(max_length=100, blank=True)
    released_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")

    objects = SeriesQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["project", "created_at"]),
            models.Index(fields=["project"], condition=models.Q(held=True), name="held_series"),
        ]

    @cached_property
    def geometry(self) -> Geometry:
        origins = None if self.origins is None else np.array(self.origins, float)
        return Geometry((self.slices, self.rows, self.columns), np.array(self.affine, float), origins, self.in_patient)

    @property
    def study_key(self) -> str:
        return str(self.study_id)

    @property
    def keys(self) -> list[bytes]:
        packed = bytes(self.slice_keys)
        return [packed[start : start + SLICE_KEY_BYTES] for start in range(0, len(packed), SLICE_KEY_BYTES)]

    @cached_property
    def key_set(self) -> frozenset[bytes]:
        return frozenset(self.keys)

    def rescale(self, index: int) -> Rescale:
        return Rescale(*self.rescales[index if len(self.rescales) > 1 else 0])

    def stored(self, start: int, stop: int) -> list[NDArray[Any]]:
        """Slices before rescaling."""
        if not 0 <= start < stop <= self.slices:
            raise IndexError(f"Slices {start} to {stop} are not among the {self.slices} of this series.")
        return pixels.read_slices(self.folder, self.slices_per_block, start, stop)

    def frame(self, index: int) -> NDArray[Any]:
        return rescaled(self.stored(index, index + 1)[0], self.rescale(index))


@receiver(post_delete, sender=Series)
def _delete_pixels(instance: Series, **_: Any) -> None:
    transaction.on_commit(partial(pixels.delete_folder, instance.folder))


class Alias(models.Model):
    """A keyed file name, UID or accession number of a series, by which those who hold the original can find it."""

    series = models.ForeignKey(Series, models.CASCADE, related_name="+")
    stem = models.CharField(max_length=32)
    extension = models.CharField(max_length=8, blank=True)
    folders = models.CharField(max_length=80, blank=True)
    slice = models.IntegerField(help_text="-1 for the whole series.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["stem", "series", "extension", "folders", "slice"], name="alias_is_unique")
        ]

    def __str__(self) -> str:
        return self.stem


class Boxed(Record):
    """An inclusive box, with the mask in it if there is one."""

    x_min = models.IntegerField()
    y_min = models.IntegerField()
    slice_min = models.IntegerField()
    x_max = models.IntegerField()
    y_max = models.IntegerField()
    slice_max = models.IntegerField()
    has_mask = models.BooleanField()
    packed_mask = models.BinaryField(default=b"")

    class Meta:
        abstract = True

    @property
    def box(self) -> packing.Box:
        return packing.Box(self.x_min, self.y_min, self.slice_min, self.x_max, self.y_max, self.slice_max)


class Reference(Boxed):
    """A known lesion or structure, for scoring and training."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="references")
    series = models.ForeignKey(Series, models.CASCADE, related_name="references")
    label = models.CharField(max_length=100, blank=True)
    value = models.IntegerField(null=True, help_text="Its number in the mask file.")
    fingerprint = models.CharField(max_length=32)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["series", "fingerprint"], name="reference_is_unique")]
        indexes = [models.Index(fields=["project", "created_at"])]

    def mask(self, start: int, stop: int) -> NDArray[np.bool_]:
        """(slices, rows, columns) on the series' grid. Without a mask, the box is filled."""
        shape = (self.series.rows, self.series.columns)
        return packing.unpack(bytes(self.packed_mask), self.box, shape, start, stop)
