import re
from typing import Any

from django.db.models import Prefetch
from django.http import HttpResponse, HttpResponseBase
from django_filters import rest_framework as filters
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import mixins
from rest_framework.decorators import action
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response

from gazemark.gaze.api import serializers
from gazemark.gaze.exporting import zipped_recording
from gazemark.gaze.models import Reading
from gazemark.gaze.replay import replay
from gazemark.gaze.services import load_recording, name_reader, open_audio
from gazemark.gaze.streams.clips import Clip
from gazemark.platform.access import ADMINS, CONTRIBUTORS
from gazemark.platform.api.base import ProjectViewSet
from gazemark.platform.api.streaming import attachment, streamed
from gazemark.studies.models import Series

LONGEST_RANGE_BYTES = 2**20
"""A player asks for all that is left and then skips on, so it gets half a minute at a time."""


class ReadingFilter(filters.FilterSet):
    reader = filters.UUIDFilter()
    study = filters.UUIDFilter("series__study", distinct=True)

    class Meta:
        model = Reading
        fields = ["status", "kind"]


class ReadingsViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, ProjectViewSet):
    """Recorded readings. A reader sees only their own."""

    queryset = Reading.objects.select_related("reader")
    filterset_class = ReadingFilter
    roles = dict.fromkeys(["list", "retrieve", "replay", "audio"], CONTRIBUTORS) | dict.fromkeys(
        ["download", "partial_update"], ADMINS
    )

    def visible(self, rows: Any) -> Any:
        if self.action in ("retrieve", "partial_update"):
            rows = rows.prefetch_related(Prefetch("series", Series.objects.select_related("study")))
        return rows.visible_to(self.access)

    def get_serializer_class(self) -> Any:
        return serializers.ReadingSerializer if self.action == "list" else serializers.ReadingDetailSerializer

    @extend_schema(request=serializers.ReaderChangeSerializer)
    def partial_update(self, request: Request, **_: Any) -> Response:
        """Say which member made an imported reading."""
        reading = self.get_object()
        name_reader(reading, self.validated(serializers.ReaderChangeSerializer)["reader"])
        return Response(self.get_serializer(reading).data)

    @extend_schema(parameters=[serializers.ReplayStretchSerializer], responses=serializers.ReplaySerializer)
    @action(detail=True, filter_backends=[])
    def replay(self, request: Request, **_: Any) -> Response:
        """What was shown in a stretch of time, and the gaze on it."""
        reading = self.get_object()
        asked = self.validated(serializers.ReplayStretchSerializer, request.query_params)
        start = reading.end - asked["last"] if "last" in asked else asked.get("start", reading.start)
        end = max(start, min(asked.get("end", reading.end), start + serializers.LONGEST_REPLAY_SECONDS))
        recording: Any = load_recording(reading, (start, end))
        shown = replay(recording, [series.pk for series in recording.stacks])
        return Response({"start": start, "end": end, "status": reading.status, **shown})

    @extend_schema(parameters=[serializers.StretchSerializer], responses={(200, "audio/wav"): OpenApiTypes.BINARY})
    @action(detail=True, filter_backends=[])
    def audio(self, request: Request, **_: Any) -> HttpResponseBase:
        """The dictation as WAV, from `start` or the start of the reading. Byte ranges are honoured."""
        reading = self.get_object()
        asked = self.validated(serializers.StretchSerializer, request.query_params)
        if (audio := open_audio(reading)) is None:
            raise NotFound("This reading has no audio.")
        start = min(max(asked.get("start", reading.start), reading.start - 3600), audio.end)
        return _ranged(Clip(audio, start, max(start, asked.get("end", audio.end))), request.headers.get("Range", ""))

    @extend_schema(responses={(200, "application/zip"): OpenApiTypes.BINARY})
    @action(detail=True, filter_backends=[])
    def download(self, request: Request, **_: Any) -> HttpResponseBase:
        """The reading with its images and audio, as a zipped recording folder."""
        reading = self.get_object()
        return attachment(zipped_recording(reading), f"reading-{reading.pk.hex[:8]}.zip", "application/zip")

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        """A player's Accept header names audio types only."""
        return super().perform_content_negotiation(request, force=True)


def _ranged(clip: Clip, header: str) -> HttpResponseBase:
    headers = {"Accept-Ranges": "bytes", "Cache-Control": "private, no-store"}
    wanted = re.fullmatch(r"bytes=(?:(\d{1,18})-(\d{0,18})|-(\d{1,18}))", header)
    if wanted is None:
        return streamed(clip.read(0, clip.size), "audio/wav", headers | {"Content-Length": str(clip.size)})
    first = int(wanted[1]) if wanted[1] else max(0, clip.size - int(wanted[3]))
    stop = min(int(wanted[2]) + 1 if wanted[2] else clip.size, clip.size, first + LONGEST_RANGE_BYTES)
    if first >= stop:
        return HttpResponse(status=416, headers={"Content-Range": f"bytes */{clip.size}"})
    headers["Content-Range"] = f"bytes {first}-{stop - 1}/{clip.size}"
    return HttpResponse(b"".join(clip.read(first, stop)), "audio/wav", 206, headers=headers)
