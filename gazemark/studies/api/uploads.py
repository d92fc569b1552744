from typing import Any

from django.db.models import OuterRef, Subquery
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from gazemark.platform.access import ADMINS
from gazemark.platform.api.base import ProjectViewSet
from gazemark.platform.api.filtering import PAGE_PARAMETERS
from gazemark.platform.models import Job
from gazemark.studies import limits, uploads
from gazemark.studies.models import Outcome, ReportLine, Upload

LINE_FIELDS = ("upload", "position", "entry", "outcome", "message")
COUNTED = (*Outcome.values, "new_studies", "new_series", "studies_without_patient")
ImportCountsSerializer: Any = type(
    "ImportCountsSerializer", (serializers.Serializer,), {name: serializers.IntegerField() for name in COUNTED}
)


class UploadFileSerializer(serializers.Serializer[Any]):
    path = serializers.CharField(help_text="Relative, with forward slashes.")
    size = serializers.IntegerField(min_value=0)


@extend_schema_field(UploadFileSerializer(many=True))
class FilesField(serializers.Field[Any, Any, Any, Any]):
    """A nested serializer would take seconds over a hundred thousand files."""

    def to_internal_value(self, data: Any) -> list[uploads.Item]:
        files = data if isinstance(data, list) and all(isinstance(file, dict) for file in data) else [{}]
        items = [uploads.Item(file.get("path"), file.get("size")) for file in files]
        if not all(isinstance(path, str) and type(size) is int and size >= 0 for path, size in items):
            raise serializers.ValidationError("Give a list in which each file has a path and a size in bytes.")
        return items


class NewUploadSerializer(serializers.Serializer[Any]):
    files = FilesField(help_text=f"At most {limits.FILES:,}, in the order in which their bytes will follow.")


class DirectUploadSerializer(serializers.Serializer[Any]):
    file = serializers.ListField(child=serializers.FileField(allow_empty_file=True), min_length=1)


class UploadSerializer(serializers.ModelSerializer[Upload]):
    chunk_size = serializers.SerializerMethodField()
    missing = serializers.SerializerMethodField(help_text="The numbers of the chunks that have not arrived.")
    job = serializers.UUIDField(allow_null=True, read_only=True)
    counts = ImportCountsSerializer(allow_null=True, read_only=True)

    class Meta:
        model = Upload
        fields = read_only_fields = [
            *("id", "project", "archive", "state", "size", "file_count"),
            *("chunk_size", "missing", "job", "counts", "created_at"),
        ]

    def get_chunk_size(self, upload: Upload) -> int:
        return uploads.CHUNK_BYTES

    def get_missing(self, upload: Upload) -> list[int]:
        return uploads.missing_chunks(upload)


class ReportLineSerializer(serializers.ModelSerializer[ReportLine]):
    study = serializers.UUIDField(source="series.study_id", allow_null=True, read_only=True)

    class Meta:
        model = ReportLine
        fields = read_only_fields = ["position", "entry", "outcome", "message", "series", "study"]


class ReportQuerySerializer(serializers.Serializer[Any]):
    outcome = serializers.ChoiceField(Outcome.values, required=False)


def with_jobs() -> Any:
    job = Job.objects.filter(subject=OuterRef("pk"), kind=uploads.JOB_KIND).values("id")
    return Upload.objects.annotate(job=Subquery(job))


def upload_response(upload: Upload, status: int = 200) -> Response:
    return Response(UploadSerializer(with_jobs().get(pk=upload.pk)).data, status)


class UploadsViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, mixins.DestroyModelMixin, ProjectViewSet):
    """Resumable uploads of studies or of a recording folder: list the files, send their bytes in chunks, finish."""

    queryset = with_jobs()
    serializer_class = UploadSerializer
    filterset_fields = ["state"]
    ordering: tuple[str, ...] = ("-created_at", "id")
    roles = dict.fromkeys(("list", "retrieve", "create", "destroy", "chunk", "finish", "direct", "report"), ADMINS)

    @extend_schema(request=NewUploadSerializer, responses={201: UploadSerializer})
    def create(self, request: Request, **_: Any) -> Response:
        items = self.validated(NewUploadSerializer)["files"]
        return upload_response(uploads.start_upload(self.project, self.access.user, items), 201)

    def perform_destroy(self, instance: Upload) -> None:
        uploads.cancel_upload(instance)

    @extend_schema(request={"application/octet-stream": OpenApiTypes.BINARY}, responses={204: None})
    @action(["put"], detail=True, url_path=r"chunks/(?P<number>[0-9]{1,9})")
    def chunk(self, request: Request, number: int, **_: Any) -> Response:
        """Bytes `number * chunk_size` onwards of all the files, end to end. Chunks may come in any order, or twice."""
        uploads.put_chunk(self.get_object(), int(number), request.body)
        return Response(status=204)

    @extend_schema(request=None)
    @action(["post"], detail=True)
    def finish(self, request: Request, **_: Any) -> Response:
        """Queue the import. Follow `job`, then read the report."""
        return upload_response(uploads.finish_upload(self.get_object()))

    @extend_schema(request=DirectUploadSerializer, responses={201: UploadSerializer})
    @action(["post"], detail=False, parser_classes=[MultiPartParser])
    def direct(self, request: Request, **_: Any) -> Response:
        """Send up to 100 files, such as a zip, and queue their import, in one request that cannot be resumed."""
        files = self.validated(DirectUploadSerializer)["file"]
        upload = uploads.start_upload(self.project, self.access.user, [uploads.Item(f.name, f.size) for f in files])
        uploads.put_files(upload, files)
        return upload_response(uploads.finish_upload(upload), 201)

    @extend_schema(parameters=[ReportQuerySerializer], responses=ReportLineSerializer(many=True), filters=False)
    @action(["get"], detail=True, ordering=("id",))
    def report(self, request: Request, **_: Any) -> Response:
        """What became of each file. Files are given by position, since their names are not kept."""
        asked = self.validated(ReportQuerySerializer, request.query_params, PAGE_PARAMETERS)
        lines = self.get_object().report.filter(**asked)
        page = self.paginate_queryset(lines.select_related("series").only("series__study_id", *LINE_FIELDS))
        return self.get_paginated_response(ReportLineSerializer(page, many=True).data)
