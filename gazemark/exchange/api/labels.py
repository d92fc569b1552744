import tempfile
from dataclasses import fields
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.files.uploadedfile import UploadedFile
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.parsers import JSONParser, MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from gazemark.annotations.api.filters import LabelFilters
from gazemark.annotations.api.serializers import LabelSerializer, MaskSerializer
from gazemark.annotations.models import Annotation
from gazemark.annotations.outlines import runs_of
from gazemark.exchange.importing import rows
from gazemark.exchange.importing.storing import import_labels
from gazemark.exchange.labels import label_from, plain_rows
from gazemark.platform.access import REVIEWERS, UNBLINDED
from gazemark.platform.api.base import ProjectViewSet
from gazemark.platform.api.filtering import refuse_unknown
from gazemark.platform.errors import InputError


class RowsField(serializers.ListField):
    """Checked in one pass: a serializer for each row would take seconds."""

    child = serializers.DictField()

    def to_internal_value(self, data: Any) -> Any:
        return rows.from_json(data)


class ImportOptionsSerializer(serializers.Serializer[Any]):
    accept = serializers.BooleanField(default=False, help_text="Accept them in your name, with no further review.")
    finding = serializers.CharField(max_length=120, default="", allow_blank=True, help_text="For rows that name none.")


class LabelRowsSerializer(ImportOptionsSerializer):
    labels = RowsField(help_text=f"Each may have {', '.join(field.name for field in fields(rows.NewLabel))}.")


class LabelFileSerializer(ImportOptionsSerializer):
    file = serializers.FileField(help_text="A labels CSV.")


class ImportedLabelsSerializer(serializers.Serializer[Any]):
    added = serializers.IntegerField()
    already_present = serializers.IntegerField()


class LabelsViewSet(ProjectViewSet):
    """The labels that a person has accepted, in the order of their last change."""

    queryset = Annotation.objects.accepted()
    serializer_class = LabelSerializer
    filterset_class = LabelFilters
    ordering = ("sequence",)
    roles = {"list": UNBLINDED, "retrieve": UNBLINDED, "mask": UNBLINDED, "bring_in": REVIEWERS}

    def list(self, request: Request, **_: Any) -> Response:
        page = self.paginate_queryset(plain_rows(self.filter_queryset(self.get_queryset())))
        return self.get_paginated_response([label_from(row) for row in page or ()])

    def retrieve(self, request: Request, pk: str, **_: Any) -> Response:
        return Response(label_from(get_object_or_404(plain_rows(self.get_queryset()), pk=pk)))

    @extend_schema(responses=MaskSerializer)
    @action(detail=True)
    def mask(self, request: Request, **_: Any) -> Response:
        """Empty for a point or a box."""
        outline = self.get_object().outline
        return Response({"runs": runs_of(outline) if outline else []})

    @extend_schema(
        request={"application/json": LabelRowsSerializer, "multipart/form-data": LabelFileSerializer},
        responses=ImportedLabelsSerializer,
    )
    @action(["post"], detail=False, url_path="import", parser_classes=[JSONParser, MultiPartParser])
    def bring_in(self, request: Request, **_: Any) -> Response:
        """Add up to 100,000 points, boxes and masks: all or none. A label that was imported before is left as it is."""
        if int(request.META.get("CONTENT_LENGTH") or 0) > settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
            raise InputError("An import may be at most 32 MiB. Split it.")
        kind = LabelFileSerializer if request.content_type.startswith("multipart/") else LabelRowsSerializer
        refuse_unknown(request.query_params, ())
        refuse_unknown(request.data if isinstance(request.data, dict) else (), kind().fields)
        asked = self.validated(kind)
        batch = asked.pop("labels", None) or _read_upload(asked.pop("file"))
        return Response(import_labels(batch, self.access, **asked)._asdict())


def _read_upload(upload: "UploadedFile[bytes]") -> rows.Batch:
    """Messages name the file as its sender knows it."""
    with tempfile.TemporaryDirectory(dir=settings.DATA_DIR) as folder:
        path, name = Path(folder, "labels.csv"), str(upload.name)
        path.write_bytes(upload.read())
        try:
            batch = rows.from_csv(path)
        except InputError as error:
            raise InputError(str(error).replace(str(path), name)) from None
    return rows.Batch(batch.labels, lambda row: batch.where(row).replace(str(path), name))
