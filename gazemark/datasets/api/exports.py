from typing import Any

from django.http import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import mixins
from rest_framework.decorators import action
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request

from gazemark.datasets.api import serializers
from gazemark.datasets.api.downloads import DownloadsViewSet, download, media_type
from gazemark.datasets.exports import request_export
from gazemark.datasets.models import Export
from gazemark.datasets.versions import check_built
from gazemark.platform.access import ADMINS, UNBLINDED
from gazemark.platform.api.streaming import attachment
from gazemark.platform.errors import ConflictError
from gazemark.platform.progress import no_progress

FILE = {(200, "application/octet-stream"): OpenApiTypes.BINARY}


class ExportsViewSet(
    mixins.CreateModelMixin,
    mixins.ListModelMixin,
    mixins.RetrieveModelMixin,
    mixins.DestroyModelMixin,
    DownloadsViewSet,
):
    """Files that a job writes from a dataset version or from the current accepted labels. They are kept for a week."""

    queryset = Export.objects.select_related("job", "created_by", "version").defer("version__summary")
    serializer_class = serializers.ExportSerializer
    filterset_fields = ["version"]
    roles = dict.fromkeys(("list", "retrieve", "create", "destroy", "download", "omitted", "table"), UNBLINDED)

    def visible(self, rows: Any) -> Any:
        return rows.visible_to(self.access)

    def perform_create(self, serializer: Any) -> None:
        asked = serializer.validated_data
        if self.access.role not in ADMINS and (asked["format"] == Export.Format.RECORDINGS or asked.get("archive")):
            raise PermissionDenied("Only an admin may export recordings or send to an archive.")
        serializer.instance = request_export(self.project, self.access.user, **asked)

    def perform_destroy(self, instance: Export) -> None:
        if self.access.role not in ADMINS and instance.created_by != self.access.user:
            raise PermissionDenied("Only an admin may delete someone else's export.")
        instance.delete()

    @extend_schema(responses=FILE)
    @action(detail=True, filter_backends=[])
    def download(self, request: Request, **_: Any) -> HttpResponseBase:
        export = self._written()
        return attachment(export.file.open("rb"), export.file_name, media_type(export.file_name))

    @extend_schema(responses={(200, "text/csv"): OpenApiTypes.STR})
    @action(detail=True, filter_backends=[])
    def omitted(self, request: Request, **_: Any) -> HttpResponseBase:
        """Each label that the export does not hold in full, and why."""
        return attachment(self._written().omissions.open("rb"), "omitted.csv", media_type("csv"))

    @extend_schema(parameters=[serializers.TableQuerySerializer], responses=FILE, filters=False)
    @action(detail=False)
    def table(self, request: Request, **_: Any) -> HttpResponseBase:
        """The labels as CSV or JSON Lines, streamed at once and without a job."""
        from gazemark.datasets.formats.tables import PIECES, included
        from gazemark.datasets.writing import file_stem, table_frames

        asked = self.validated(serializers.TableQuerySerializer, request.query_params)
        if version := asked.get("version"):
            check_built(version)
        frames = included(table_frames(self.project, version, no_progress))
        return download(PIECES[asked["format"]](frames), f"{file_stem(version)}.{asked['format']}")

    def _written(self) -> Export:
        if not (export := self.get_object()).file:
            raise ConflictError(export.job.error or "This export has not been written yet.")
        return export
