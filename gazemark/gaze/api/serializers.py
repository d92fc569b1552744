from typing import Any

from rest_framework import serializers

from gazemark.gaze.models import Reading
from gazemark.platform.api.account import PersonSerializer
from gazemark.studies.models import Series

LONGEST_REPLAY_SECONDS = 600


def numbers(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=serializers.FloatField(), **options)


class QualitySerializer(serializers.Serializer[Any]):
    samples = serializers.IntegerField()
    rate_hz = serializers.FloatField(allow_null=True)
    loss = serializers.FloatField(help_text="The share of the time that an image was shown without valid gaze.")
    longest_loss = serializers.FloatField()
    precision_degrees = serializers.FloatField(allow_null=True)
    error_degrees = serializers.FloatField(allow_null=True, help_text="At the drift checks or validation targets.")
    error_mm = serializers.FloatField(allow_null=True)
    warnings = serializers.ListField(child=serializers.CharField())


class ReadingSerializer(serializers.ModelSerializer[Reading]):
    quality = QualitySerializer(many=True, read_only=True, help_text="For each screen; empty until it is processed.")
    reader = PersonSerializer(read_only=True, allow_null=True)

    class Meta:
        model = Reading
        fields = read_only_fields = [
            "id",
            "name",
            "reader",
            "kind",
            "status",
            "gaze_source",
            "simulated",
            "start",
            "duration",
            "has_audio",
            "quality",
            "created_at",
        ]


class ShownSeriesSerializer(serializers.ModelSerializer[Series]):
    study_name = serializers.CharField(source="study", read_only=True)

    class Meta:
        model = Series
        fields = read_only_fields = ["id", "study", "study_name", "number", "phase", "modality", "description"]


class ReadingDetailSerializer(ReadingSerializer):
    series = ShownSeriesSerializer(many=True, read_only=True)

    class Meta(ReadingSerializer.Meta):
        fields = read_only_fields = [*ReadingSerializer.Meta.fields, "series"]


class ReaderChangeSerializer(serializers.Serializer[Any]):
    reader = serializers.UUIDField(allow_null=True, help_text="The id of a user.")


class StretchSerializer(serializers.Serializer[Any]):
    start = serializers.FloatField(required=False, help_text="Seconds on the reading's clock.")
    end = serializers.FloatField(required=False)

    def validate(self, attrs: dict[str, float]) -> dict[str, float]:
        if "start" in attrs and "end" in attrs and attrs["end"] <= attrs["start"]:
            raise serializers.ValidationError("The end must come after the start.")
        return attrs


class ReplayStretchSerializer(StretchSerializer):
    last = serializers.FloatField(
        required=False, min_value=0, max_value=LONGEST_REPLAY_SECONDS, help_text="Instead: the newest seconds."
    )


class ScreenSerializer(serializers.Serializer[Any]):
    width_px = serializers.IntegerField(min_value=100, max_value=100_000)
    height_px = serializers.IntegerField(min_value=100, max_value=100_000)
    width_mm = serializers.FloatField(min_value=50, max_value=10_000)
    distance_mm = serializers.FloatField(min_value=100, max_value=10_000)


class ReplayViewSerializer(serializers.Serializer[Any]):
    start = serializers.FloatField()
    end = serializers.FloatField()
    series = serializers.UUIDField()
    slice = serializers.IntegerField()
    screen = serializers.IntegerField(help_text="Index into `screens`.")
    rect = numbers(help_text="Left, top, width and height of the whole image, in pixels of the screen.")
    clip = numbers(allow_null=True, help_text="The viewport, likewise.")
    flip_x = serializers.BooleanField()
    flip_y = serializers.BooleanField()
    quarter_turns = serializers.IntegerField()
    window = numbers(allow_null=True, help_text="Centre and width.")


class ReplayGazeSerializer(serializers.Serializer[Any]):
    time = numbers()
    view = serializers.ListField(child=serializers.IntegerField(), help_text="Index into `views`.")
    x = numbers(help_text="Column of the image.")
    y = numbers(help_text="Row of the image.")


class ReplaySerializer(serializers.Serializer[Any]):
    start = serializers.FloatField()
    end = serializers.FloatField(help_text=f"At most {LONGEST_REPLAY_SECONDS} s after the start.")
    status = serializers.ChoiceField(Reading.Status.choices)
    screens = ScreenSerializer(many=True)
    views = ReplayViewSerializer(many=True)
    gaze = ReplayGazeSerializer(help_text="The samples that lay on an image, about 60 a second.")
