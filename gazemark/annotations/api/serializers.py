from typing import Annotated, Any

import pydantic
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from gazemark.annotations.models import Annotation, LabellingSettings, Revision
from gazemark.annotations.outlines import runs_of
from gazemark.annotations.review.queue import ORDERS
from gazemark.platform.access import REVIEWERS
from gazemark.platform.api.account import PersonSerializer
from gazemark.platform.api.filtering import refuse_unknown
from gazemark.studies.coordinates import Voxel
from gazemark.studies.references.packing import Box

MOST_RUNS = 1_000_000
Run = Annotated[list[Annotated[int, pydantic.Field(ge=0, lt=2**31)]], pydantic.Field(min_length=4, max_length=4)]
RUNS = pydantic.TypeAdapter[list[list[int]]](Annotated[list[Run], pydantic.Field(max_length=MOST_RUNS)])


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


class BoxSerializer(serializers.Serializer[Any]):
    """Inclusive, in whole pixels and slices."""

    x_min = serializers.IntegerField()
    y_min = serializers.IntegerField()
    slice_min = serializers.IntegerField()
    x_max = serializers.IntegerField()
    y_max = serializers.IntegerField()
    slice_max = serializers.IntegerField()


class OutlineSerializer(BoxSerializer):
    id = serializers.UUIDField()
    has_mask = serializers.BooleanField()
    voxels = serializers.IntegerField()


@extend_schema_field({"type": "array", "items": {"type": "array", "items": {"type": "integer"}}})
class RunsField(serializers.Field[Any, Any, Any, Any]):
    """Checked in one pass: a serializer field for each number would take seconds on a large mask."""

    def __init__(self, **options: Any) -> None:
        super().__init__(help_text="A mask, as runs of `[slice, row, first column, length]`.", **options)

    def to_internal_value(self, data: Any) -> list[list[int]]:
        try:
            return RUNS.validate_python(data)
        except pydantic.ValidationError:
            raise serializers.ValidationError(f"Give at most {MOST_RUNS:,} runs of four whole numbers.") from None

    def to_representation(self, value: Any) -> Any:
        return value


class MaskSerializer(serializers.Serializer[Any]):
    runs = RunsField()


class LabelSerializer(serializers.ModelSerializer[Annotation]):
    """Structured findings only: readers say names aloud, so the words are left out."""

    study = serializers.UUIDField(source="series.study_id")
    study_name = serializers.CharField(source="series.study.name")
    patient = serializers.CharField(source="series.study.patient.pseudonym", allow_null=True)
    series_number = serializers.IntegerField(source="series.number", allow_null=True)
    phase = serializers.IntegerField(source="series.phase")
    lps = serializers.ListField(child=serializers.FloatField(), allow_null=True, help_text="Patient millimetres.")
    outline = OutlineSerializer(allow_null=True)
    provenance = ProvenanceSerializer()

    class Meta:
        model = Annotation
        fields = read_only_fields = [
            *("id", "patient", "study", "study_name", "series", "series_number", "phase", "slice", "x", "y", "lps"),
            *("outline", "finding", "code", "uncertain", "side", "location", "size_mm"),
            *("status", "origin", "reading", "time", "confidence", "provenance", "revision", "decided_at"),
        ]


class AnnotationSerializer(LabelSerializer):
    words = SpokenWordSerializer(many=True)
    decided_by = PersonSerializer(allow_null=True)
    dispute = serializers.ChoiceField(["", *Annotation.Dispute.values], help_text="Who disagreed about it, if anyone.")

    class Meta(LabelSerializer.Meta):
        fields = read_only_fields = [
            *LabelSerializer.Meta.fields,
            *("words", "confirmed", "decided_by", "original", "dispute"),
        ]

    def to_representation(self, instance: Annotation) -> dict[str, Any]:
        shown = super().to_representation(instance)
        # It would tell a reader what another reader said.
        return shown if self.context["view"].access.role in REVIEWERS else shown | {"dispute": ""}


class VerdictSerializer(serializers.ModelSerializer[Annotation]):
    reviewer = PersonSerializer()
    outline = OutlineSerializer(allow_null=True)
    runs = serializers.SerializerMethodField()
    comments = serializers.SerializerMethodField()

    class Meta:
        model = Annotation
        fields = read_only_fields = ["reviewer", "status", "finding", "slice", "x", "y", "outline", "runs", "comments"]

    def get_comments(self, verdict: Annotation) -> list[str]:
        return list(verdict.revisions.exclude(comment="").order_by("number").values_list("comment", flat=True))

    def get_runs(self, verdict: Annotation) -> list[list[int]]:
        return runs_of(verdict.outline) if verdict.outline else []


class ChangeSerializer(serializers.Serializer[Any]):
    id = serializers.UUIDField(required=False, help_text="A random id for this edit, which makes resending safe.")
    finding = serializers.CharField(max_length=120, required=False)
    point = PointSerializer(required=False)
    box = BoxSerializer(required=False)
    runs = RunsField(required=False)
    comment = serializers.CharField(max_length=4000, required=False)
    seconds = serializers.FloatField(min_value=0, max_value=86400, required=False, help_text="Time spent on it.")

    def validate_point(self, point: dict[str, Any]) -> Voxel:
        return Voxel(**point)

    def validate_box(self, box: dict[str, int]) -> Box:
        return Box(**box)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        refuse_unknown(self.initial_data, self.fields)
        if attrs.get("box") and attrs.get("runs"):
            raise serializers.ValidationError("Give a box or a mask, not both. A mask brings its own box.")
        return attrs


class ReviewSerializer(ChangeSerializer):
    revision = serializers.IntegerField(help_text="The revision that you saw. Any other gives 409.")
    status = serializers.ChoiceField(Annotation.Status.choices, required=False)
    undo = serializers.UUIDField(required=False, help_text="Go back to before the edit with this id.")


class NewAnnotationSerializer(ChangeSerializer):
    annotation = serializers.UUIDField(required=False, help_text="A random id for the new label.")
    series = serializers.UUIDField()
    finding = serializers.CharField(max_length=120, help_text="`normal`, with no place, marks the study normal.")


class TakeSerializer(serializers.Serializer[Any]):
    count = serializers.IntegerField(min_value=0, max_value=200, help_text="0 only renews your claims.")
    order = serializers.ChoiceField(list(ORDERS), default="confident", help_text="Unnamed regions come last in each.")
    disputed = serializers.BooleanField(default=False, help_text="Take from the disagreements instead.")
    plain = serializers.BooleanField(default=False, help_text="Only named, undisputed points without an outline.")
    fresh = serializers.BooleanField(default=False, help_text="Give back your earlier claims first.")


class ConfirmationSerializer(serializers.Serializer[Any]):
    revision = serializers.IntegerField()
    confirmed = serializers.BooleanField(default=True)


class ReadingChoiceSerializer(serializers.Serializer[Any]):
    reading = serializers.UUIDField()


class RevisionSerializer(serializers.ModelSerializer[Revision]):
    author = PersonSerializer()

    class Meta:
        model = Revision
        fields = read_only_fields = ["id", "number", "author", "before", "after", "comment", "created_at"]


class CountsSerializer(serializers.Serializer[Any]):
    proposed = serializers.IntegerField()
    accepted = serializers.IntegerField()
    rejected = serializers.IntegerField()
    disputed = serializers.IntegerField(help_text="Among the proposed.")


class LabellingSettingsSerializer(serializers.ModelSerializer[LabellingSettings]):
    class Meta:
        model = LabellingSettings
        fields = ["method", "confirmation_accepts", "double_review"]
