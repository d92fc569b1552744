from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from gazemark.studies.models import Reference, Series, Study
from gazemark.studies.placing import irregularities, plane


def link(row: Series | Reference, resource: str, part: str) -> str:
    """Written out, since reversing a route for each of a page's series takes longer than its queries."""
    return f"/api/v1/projects/{row.project_id}/{resource}/{row.id}/{part}/"


class SeriesSummarySerializer(serializers.ModelSerializer[Series]):
    plane = serializers.SerializerMethodField(help_text="axial, coronal, sagittal, or empty.")
    shape = serializers.SerializerMethodField(help_text="Slices, rows, columns.")
    thumbnail = serializers.SerializerMethodField()

    class Meta:
        model = Series
        fields = read_only_fields = [
            *("id", "number", "phase", "modality", "description", "plane", "shape"),
            *("b_value", "echo_time", "seconds", "held", "thumbnail"),
        ]

    def get_plane(self, series: Series) -> str:
        return plane(series.geometry)

    def get_shape(self, series: Series) -> list[int]:
        return [series.slices, series.rows, series.columns]

    def get_thumbnail(self, series: Series) -> str:
        return link(series, "series", "thumbnail")


class WindowSerializer(serializers.Serializer[Series]):
    center = serializers.FloatField(source="window_center")
    width = serializers.FloatField(source="window_width")


class SeriesSerializer(SeriesSummarySerializer):
    study_name = serializers.CharField(source="study.name", read_only=True)
    spacing = serializers.SerializerMethodField(help_text="Between slices, rows and columns.")
    affine = serializers.SerializerMethodField(help_text="4x4, from column, row and slice to LPS mm.")
    origins = serializers.SerializerMethodField(help_text="Each slice's first pixel, where the steps are uneven.")
    dtype = serializers.ChoiceField(["uint8", "int16", "uint16", "float32"], read_only=True)
    window = WindowSerializer(source="*", read_only=True)
    unit = serializers.SerializerMethodField()
    notes = serializers.SerializerMethodField(help_text="What is irregular about its geometry.")
    frames = serializers.SerializerMethodField()

    class Meta(SeriesSummarySerializer.Meta):
        fields = read_only_fields = [
            *SeriesSummarySerializer.Meta.fields,
            *("study", "study_name", "spacing", "affine", "origins", "in_patient", "calibrated", "frame_of_reference"),
            *("dtype", "channels", "minimum", "maximum", "window", "inverted", "unit"),
            *("hold_reason", "superseded", "notes", "frames"),
        ]

    def get_spacing(self, series: Series) -> list[float]:
        return list(series.geometry.spacing)

    def get_affine(self, series: Series) -> list[list[float]]:
        return series.affine

    def get_origins(self, series: Series) -> list[list[float]] | None:
        return series.origins

    def get_unit(self, series: Series) -> str:
        return "HU" if series.modality == "CT" and series.channels == 1 and series.format != "picture" else ""

    def get_notes(self, series: Series) -> list[str]:
        return irregularities(series.geometry)

    def get_frames(self, series: Series) -> str:
        return link(series, "series", "frames")


class StudySerializer(serializers.ModelSerializer[Study]):
    """Takes studies from `Study.objects.with_series()`."""

    patient = serializers.CharField(source="patient.pseudonym", allow_null=True, read_only=True)
    day = serializers.IntegerField(allow_null=True, read_only=True, help_text="Days after the patient's first study.")
    modalities = serializers.SerializerMethodField()
    held = serializers.SerializerMethodField(help_text="Whether any of its series is held.")
    thumbnail = serializers.SerializerMethodField()
    series = SeriesSummarySerializer(many=True, read_only=True)

    class Meta:
        model = Study
        fields = read_only_fields = [
            *("id", "project", "name", "patient", "description", "day"),
            *("modalities", "held", "thumbnail", "created_at", "series"),
        ]

    def get_modalities(self, study: Study) -> list[str]:
        return sorted({series.modality for series in study.series.all()})

    def get_held(self, study: Study) -> bool:
        return any(series.held for series in study.series.all())

    def get_thumbnail(self, study: Study) -> str | None:
        """Of the first series that is more than a scout."""
        shown = [series for series in study.series.all() if not series.held]
        return link(max(shown, key=lambda series: min(series.slices, 10)), "series", "thumbnail") if shown else None


class StudiesSummarySerializer(serializers.Serializer[Any]):
    studies = serializers.IntegerField()
    patients = serializers.IntegerField()
    studies_without_patient = serializers.IntegerField()
    held_series = serializers.IntegerField()
    warning = serializers.CharField(allow_blank=True, help_text="To show before the data is split; empty if none.")


class SliceRangeSerializer(serializers.Serializer[Any]):
    start = serializers.IntegerField(min_value=0, default=0)
    count = serializers.IntegerField(min_value=1, default=1, help_text="Cut at the last slice, and at 64 MiB.")


class ReferenceSerializer(serializers.ModelSerializer[Reference]):
    mask = serializers.SerializerMethodField()

    class Meta:
        model = Reference
        fields = read_only_fields = [
            *("id", "series", "label", "value", "has_mask", "mask"),
            *("x_min", "y_min", "slice_min", "x_max", "y_max", "slice_max"),
        ]

    @extend_schema_field(serializers.CharField(allow_null=True))
    def get_mask(self, reference: Reference) -> str | None:
        return link(reference, "references", "mask") if reference.has_mask else None
