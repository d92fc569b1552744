import json
from collections.abc import Iterator
from typing import Any

from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import mixins
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from gazemark.datasets import versions
from gazemark.datasets.api import serializers
from gazemark.datasets.api.downloads import DownloadsViewSet, download
from gazemark.datasets.card import data_card
from gazemark.datasets.models import DatasetVersion
from gazemark.datasets.selection import Selection, preview
from gazemark.platform.access import ADMINS, UNBLINDED

LINES = {(200, "application/x-ndjson"): OpenApiTypes.BINARY}


class VersionsViewSet(
    mixins.CreateModelMixin,
    mixins.ListModelMixin,
    mixins.RetrieveModelMixin,
    mixins.DestroyModelMixin,
    DownloadsViewSet,
):
    """Immutable snapshots of labels, split by patient. A job builds each; it is ready when it has `succeeded`."""

    queryset = DatasetVersion.objects.select_related("job", "created_by")
    serializer_class = serializers.DatasetVersionSerializer
    filterset_fields = ["number", "name", "content_hash"]
    ordering = ("-number",)
    roles = {
        **dict.fromkeys(("list", "retrieve", "preview", "card", "difference", "changes", "samples"), UNBLINDED),
        **dict.fromkeys(("create", "destroy"), ADMINS),
    }

    def perform_create(self, serializer: Any) -> None:
        serializer.instance = versions.create_version(self.project, self.access.user, **serializer.validated_data)

    @extend_schema(request=serializers.DatasetSelectionSerializer, responses=serializers.DatasetPreviewSerializer)
    @action(["post"], detail=False)
    def preview(self, request: Request, **_: Any) -> Response:
        """What a version of this selection would hold, with a warning where patients are unknown."""
        return Response(preview(self.project, Selection(**self.validated(serializers.DatasetSelectionSerializer))))

    @extend_schema(responses={(200, "text/markdown"): OpenApiTypes.STR})
    @action(detail=True, filter_backends=[])
    def card(self, request: Request, **_: Any) -> HttpResponseBase:
        """The data card."""
        version = self._built()
        card = data_card(version, version.content_hash, version.summary or {})
        return download(iter([card.encode()]), f"data-card-v{version.number}.md")

    @extend_schema(parameters=[serializers.SinceSerializer], responses=serializers.DatasetDifferenceSerializer)
    @action(detail=True, filter_backends=[])
    def difference(self, request: Request, **_: Any) -> Response:
        """How many labels were added, removed and changed since another version, and the first 200 of them."""
        from gazemark.datasets.difference import difference

        with versions.opened(self._built()) as new, versions.opened(self._since()) as old:
            return Response(difference(old, new))

    @extend_schema(parameters=[serializers.SinceSerializer], responses=LINES)
    @action(detail=True, filter_backends=[])
    def changes(self, request: Request, **_: Any) -> HttpResponseBase:
        """Every change since another version, as JSON Lines."""
        from gazemark.datasets.difference import changes

        version, since = self._built(), self._since()

        def lines() -> Iterator[bytes]:
            with versions.opened(version) as new, versions.opened(since) as old:
                yield from (f"{json.dumps(change)}\n".encode() for change in changes(old, new))

        return download(lines(), f"changes-v{since.number}-to-v{version.number}.jsonl")

    @extend_schema(parameters=[serializers.SamplesQuerySerializer], responses=LINES)
    @action(detail=True, filter_backends=[])
    def samples(self, request: Request, **_: Any) -> HttpResponseBase:
        """A line of JSON for each series that is safe to train on, with one label for each lesion."""
        from gazemark.datasets.formats.tables import sample_lines

        version = self._built()
        split = self.validated(serializers.SamplesQuerySerializer, request.query_params).get("split")

        def lines() -> Iterator[bytes]:
            with versions.opened(version) as snapshot:
                yield from sample_lines(snapshot, split)

        return download(lines(), f"samples-v{version.number}.jsonl")

    def _built(self) -> DatasetVersion:
        versions.check_built(version := self.get_object())
        return version

    def _since(self) -> DatasetVersion:
        since = self.validated(serializers.SinceSerializer, self.request.query_params)["since"]
        versions.check_built(version := get_object_or_404(self.get_queryset(), pk=since))
        return version
