from dataclasses import asdict
from typing import Any

from rest_framework import serializers

from gazemark.annotations.models import Annotation
from gazemark.datasets.models import DatasetVersion, Export
from gazemark.datasets.selection import Selection
from gazemark.datasets.splits import DEFAULT_SHARE, SPLITS
from gazemark.platform.api.account import PersonSerializer
from gazemark.platform.api.filtering import refuse_unknown
from gazemark.platform.models import Job

PRODUCT_FIELDS = ("id", "status", "progress", "message", "error", "created_by", "created_at")


def _many(child: Any, most: int = 1000, **options: Any) -> serializers.ListField:
    return serializers.ListField(child=child, required=False, max_length=most, **options)


def _counts(help_text: str = "Labels by value.") -> serializers.DictField:
    return serializers.DictField(child=serializers.IntegerField(), help_text=help_text)


class DatasetSelectionSerializer(serializers.Serializer[Any]):
    """A list that is empty or left out allows everything."""

    findings = _many(serializers.CharField(max_length=120))
    origins = _many(serializers.ChoiceField(Annotation.Origin.choices))
    readers = _many(serializers.UUIDField(), help_text="User ids.")
    studies = _many(serializers.UUIDField(), 5000)
    modalities = _many(serializers.CharField(max_length=8))
    min_confidence = serializers.FloatField(required=False, min_value=0, max_value=1)
    proposed = serializers.BooleanField(required=False, help_text="With unreviewed proposals. Off by default.")
    negatives = serializers.BooleanField(required=False, help_text="With studies marked normal. On by default.")
    simulated = serializers.BooleanField(required=False, help_text="With simulated readings. On by default.")

    def to_internal_value(self, data: Any) -> Any:
        # A misspelt filter would silently freeze more than was meant.
        refuse_unknown(data if isinstance(data, dict) else (), self.fields)
        values = super().to_internal_value(data)
        return {
            name: sorted({*map(str, value)}) if isinstance(value, list) else value for name, value in values.items()
        }


class DatasetCountsSerializer(serializers.Serializer[Any]):
    labels = serializers.IntegerField(help_text="Without normal marks.")
    studies = serializers.IntegerField()
    patients = serializers.IntegerField()
    negatives = serializers.IntegerField(help_text="Studies that a person marked normal, and that have no finding.")


class DatasetPreviewSerializer(DatasetCountsSerializer):
    studies_without_patient = serializers.IntegerField()
    patient_warning = serializers.CharField()
    known_findings = serializers.ListField(child=serializers.CharField(), help_text="In the whole project.")


class SimulatedReadingSerializer(serializers.Serializer[Any]):
    id = serializers.UUIDField()
    study_name = serializers.CharField()


class DatasetSummarySerializer(DatasetCountsSerializer):
    splits = serializers.DictField(child=DatasetCountsSerializer())
    classes = serializers.ListField(child=serializers.CharField(), help_text="The findings, as exports number them.")
    findings = _counts()
    shapes = _counts()
    modalities = _counts()
    origins = _counts()
    statuses = _counts()
    gaze_sources = _counts()
    left_out = _counts("Labels that are `held`, `contradicted`, `unreviewed` or `filtered`.")
    studies_without_patient = serializers.IntegerField()
    simulated_labels = serializers.IntegerField()
    simulated_readings = serializers.IntegerField()
    first_simulated_readings = SimulatedReadingSerializer(many=True)


class ProductSerializer(serializers.ModelSerializer[Any]):
    """With its job's state, since the read-only role cannot see jobs."""

    status = serializers.ChoiceField(Job.Status.choices, source="job.status", read_only=True)
    progress = serializers.FloatField(source="job.progress", read_only=True)
    message = serializers.CharField(source="job.message", read_only=True)
    error = serializers.CharField(source="job.error", read_only=True)
    created_by = PersonSerializer(read_only=True, allow_null=True)


class DatasetVersionSerializer(ProductSerializer):
    selection = DatasetSelectionSerializer(required=False)
    validation = serializers.FloatField(min_value=0, max_value=1, default=DEFAULT_SHARE)
    test = serializers.FloatField(min_value=0, max_value=1, default=DEFAULT_SHARE)
    allow_unknown_patients = serializers.BooleanField(
        default=False, help_text="Split each study whose patient is unknown on its own, which may leak a patient."
    )
    summary = DatasetSummarySerializer(read_only=True, allow_null=True)

    class Meta:
        model = DatasetVersion
        read_only_fields = ["number", "content_hash"]
        fields = [
            *(*PRODUCT_FIELDS, *read_only_fields, "summary"),
            *("name", "description", "selection", "validation", "test", "allow_unknown_patients"),
        ]

    def validate(self, attrs: Any) -> Any:
        refuse_unknown(self.initial_data, self.fields)
        if not attrs["validation"] + attrs["test"] <= 1:
            raise serializers.ValidationError("The validation and test shares must not add up to more than all.")
        return attrs | {"selection": asdict(Selection(**attrs.get("selection", {})))}


class LabelChangeSerializer(serializers.Serializer[Any]):
    change = serializers.ChoiceField(["added", "removed", "changed"])
    aspects = serializers.ListField(child=serializers.CharField(), help_text="What changed.")
    id = serializers.UUIDField()
    study = serializers.UUIDField()
    study_name = serializers.CharField()
    series_id = serializers.UUIDField()
    finding = serializers.CharField()
    split = serializers.CharField()


class DatasetDifferenceSerializer(serializers.Serializer[Any]):
    identical = serializers.BooleanField(help_text="Whether the hashes are equal.")
    added = serializers.IntegerField()
    removed = serializers.IntegerField()
    changed = serializers.IntegerField()
    moved_split = serializers.IntegerField(help_text="Of those changed.")
    first_changes = LabelChangeSerializer(many=True)


class SinceSerializer(serializers.Serializer[Any]):
    since = serializers.UUIDField(help_text="The version to compare with.")


class SamplesQuerySerializer(serializers.Serializer[Any]):
    split = serializers.ChoiceField(SPLITS, required=False)


class OwnVersionField(serializers.PrimaryKeyRelatedField[DatasetVersion]):
    def __init__(self) -> None:
        help_text = "Without one, the current accepted labels."
        options: dict[str, Any] = {"queryset": DatasetVersion.objects.all(), "pk_field": serializers.UUIDField()}
        super().__init__(required=False, allow_null=True, help_text=help_text, **options)

    def get_queryset(self) -> Any:
        return self.context["view"].project.dataset_versions.all()


class TableQuerySerializer(serializers.Serializer[Any]):
    format = serializers.ChoiceField(["csv", "jsonl"])
    version = OwnVersionField()


class OmittedSerializer(serializers.Serializer[Any]):
    reason = serializers.CharField()
    labels = serializers.IntegerField()
    in_part = serializers.BooleanField(help_text="Whether they were written, but not in full.")


class ExportSerializer(ProductSerializer):
    version = OwnVersionField()
    version_number = serializers.IntegerField(source="version.number", read_only=True, allow_null=True)
    omitted = OmittedSerializer(many=True, read_only=True)

    class Meta:
        model = Export
        read_only_fields = ["file_name", "size", "labels"]
        fields = [
            *(*PRODUCT_FIELDS, *read_only_fields, "omitted", "version_number"),
            *("format", "version", "images", "voice", "archive", "allow_unknown_patients"),
        ]

    def validate(self, attrs: Any) -> Any:
        refuse_unknown(self.initial_data, self.fields)
        for option, formats in {"images": ("csv", "dicom"), "voice": ("recordings",), "archive": ("dicom",)}.items():
            if attrs.get(option) and attrs["format"] not in formats:
                raise serializers.ValidationError({option: [f"This is only for {' and '.join(formats)}."]})
        return attrs
