from typing import Any

from rest_framework import serializers

from gazemark.annotations.models import Annotation, LabellingSettings, Revision
from gazemark.platform.api.account import PersonSerializer
from gazemark.studies.coordinates import Voxel


class PointSerializer(serializers.Serializer[Any]):
    x = serializers.FloatField()
    y = serializers.FloatField()
    slice = serializers.IntegerField(min_value=0)


class ProvenanceSerializer(serializers.Serializer[Any]):
    method = serializers.CharField(required=False)
    method_version = serializers.CharField(required=False)
    speech_engine = serializers.CharField(required=False)
    speech_model = serializers.CharField(required=False)
    speech_transcript_revision = serializers.IntegerField(required=False, help_text="Corrections of the words so far.")
    gaze_source = serializers.CharField(required=False)
    gaze_interval = serializers.ListField(child=serializers.FloatField(), required=False, help_text="Start and end.")
    mention_times = serializers.ListField(child=serializers.FloatField(), required=False)
    raw_point = PointSerializer(allow_null=True, help_text="Before the tracker's offset was removed.")
    proposed_point = PointSerializer(allow_null=True, help_text="Before any person moved it.")
    unplaced_because = serializers.CharField(required=False)
    dwell = serializers.FloatField(required=False, help_text="Seconds of gaze on an attention region.")
    simulated = serializers.BooleanField(required=False)


class SpokenWordSerializer(serializers.Serializer[Any]):
    text = serializers.CharField()
    start = serializers.FloatField()
    end = serializers.FloatField()
    keyword = serializers.BooleanField()


class LabelSerializer(serializers.ModelSerializer[Annotation]):
    """Structured findings only: readers say names aloud, so the words are left out."""

    study = serializers.UUIDField(source="series.study_id")
    study_name = serializers.CharField(source="series.study.name")
    patient = serializers.CharField(source="series.study.patient.pseudonym", allow_null=True)
    series_number = serializers.IntegerField(source="series.number", allow_null=True)
    phase = serializers.IntegerField(source="series.phase")
    lps = serializers.ListField(child=serializers.FloatField(), allow_null=True, help_text="Patient millimetres.")
    provenance = ProvenanceSerializer()

    class Meta:
        model = Annotation
        fields = read_only_fields = [
            *("id", "patient", "study", "study_name", "series", "series_number", "phase", "slice", "x", "y", "lps"),
            *("finding", "code", "uncertain", "side", "location", "size_mm"),
            *("status", "origin", "reading", "time", "confidence", "provenance", "revision", "decided_at"),
        ]


class AnnotationSerializer(LabelSerializer):
    words = SpokenWordSerializer(many=True)
    decided_by = PersonSerializer(allow_null=True)

    class Meta(LabelSerializer.Meta):
        fields = read_only_fields = [*LabelSerializer.Meta.fields, "words", "confirmed", "decided_by"]


class ReviewSerializer(serializers.Serializer[Any]):
    revision = serializers.IntegerField(help_text="The revision that you saw. Any other gives 409.")
    status = serializers.ChoiceField(Annotation.Status.choices, required=False)
    point = PointSerializer(required=False)
    finding = serializers.CharField(max_length=120, required=False)

    def validate_point(self, point: dict[str, Any]) -> Voxel:
        return Voxel(**point)


class ConfirmationSerializer(serializers.Serializer[Any]):
    revision = serializers.IntegerField()
    confirmed = serializers.BooleanField(default=True)


class ReadingChoiceSerializer(serializers.Serializer[Any]):
    reading = serializers.UUIDField()


class RevisionSerializer(serializers.ModelSerializer[Revision]):
    author = PersonSerializer()

    class Meta:
        model = Revision
        fields = read_only_fields = ["number", "author", "before", "after", "created_at"]


class CountsSerializer(serializers.Serializer[Any]):
    proposed = serializers.IntegerField()
    accepted = serializers.IntegerField()
    rejected = serializers.IntegerField()


class LabellingSettingsSerializer(serializers.ModelSerializer[LabellingSettings]):
    class Meta:
        model = LabellingSettings
        fields = ["method", "confirmation_accepts"]
