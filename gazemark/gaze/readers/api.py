from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from gazemark.gaze.recording import Screen
from gazemark.platform.access import CONTRIBUTORS
from gazemark.platform.api.base import ProjectViewSet


def _numbers(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=serializers.FloatField(), **options)


class TrackerFileSerializer(serializers.Serializer[Any]):
    files = serializers.ListField(
        child=serializers.FileField(allow_empty_file=True),
        min_length=1,
        max_length=8,
        help_text="The file, with any sidecars. Only the first 4 MiB of each are read.",
    )
    width_px = serializers.IntegerField(min_value=1, max_value=100_000)
    height_px = serializers.IntegerField(min_value=1, max_value=100_000)
    width_mm = serializers.IntegerField(min_value=1, max_value=100_000)
    distance_mm = serializers.IntegerField(min_value=1, max_value=100_000)
    mapping = serializers.CharField(default=None, max_length=10_000, help_text="A column mapping, as JSON.")
    part = serializers.CharField(default=None, max_length=300)


class ShownStimulusSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    start = serializers.FloatField()
    end = serializers.FloatField()
    rect = _numbers(allow_null=True)


class GazeSummarySerializer(serializers.Serializer[Any]):
    samples = serializers.IntegerField()
    start = serializers.FloatField(help_text="The first sample's time on the file's clock.")
    seconds = serializers.FloatField()
    rate_hz = serializers.FloatField(allow_null=True)
    loss = serializers.FloatField()
    precision_degrees = serializers.FloatField(allow_null=True)
    trace = serializers.ListField(child=_numbers(allow_null=True), help_text="Thinned time, x and y; null where lost.")
    fixations = serializers.ListField(child=_numbers(), help_text="Duration, x and y.")
    stimuli = ShownStimulusSerializer(many=True)


class TrackerPreviewSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    is_partial = serializers.BooleanField()
    format = serializers.CharField(allow_null=True)
    problem = serializers.CharField(allow_null=True, help_text="Why the file could not be read.")
    needs_mapping = serializers.BooleanField()
    notes = serializers.ListField(child=serializers.CharField())
    columns = serializers.ListField(child=serializers.CharField())
    rows = serializers.ListField(child=serializers.ListField(child=serializers.CharField()))
    suggested_mapping = serializers.DictField(child=serializers.CharField())
    gaze = GazeSummarySerializer(allow_null=True)


class TrackerFileViewSet(ProjectViewSet):
    parser_classes = [MultiPartParser]
    roles = {"preview": CONTRIBUTORS}

    @extend_schema(request=TrackerFileSerializer, responses=TrackerPreviewSerializer)
    def preview(self, request: Request, **_: Any) -> Response:
        """Read the start of a tracker's file, with or without a column mapping. Nothing is stored."""
        from gazemark.gaze.readers.preview import HEAD_BYTES, preview  # It loads polars.

        given = self.validated(TrackerFileSerializer)
        files = [(file.name, file.read(HEAD_BYTES)) for file in given.pop("files")]
        mapping, part = given.pop("mapping"), given.pop("part")
        return Response(TrackerPreviewSerializer(preview(files, Screen(**given), mapping, part)).data)
