from typing import Any
from uuid import uuid4

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import mixins
from rest_framework.decorators import action
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request
from rest_framework.response import Response

from gazemark.annotations.api import serializers
from gazemark.annotations.api.filters import AnnotationFilters
from gazemark.annotations.models import Annotation
from gazemark.annotations.outlines import runs_of
from gazemark.annotations.review import confirming, decisions
from gazemark.gaze.models import Reading
from gazemark.platform.access import ADMINS, CONTRIBUTORS, READERS, REVIEWERS
from gazemark.platform.api.base import ProjectViewSet

Status = Annotation.Status


def with_details(annotations: Any) -> Any:
    return annotations.select_related("series__study__patient", "decided_by", "outline").defer("outline__packed_mask")


class AnnotationsViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, ProjectViewSet):
    """Labels in any state, with the sentence that made them. A reader sees those of their own readings."""

    queryset = with_details(Annotation.with_copies.all())
    serializer_class = serializers.AnnotationSerializer
    filterset_class = AnnotationFilters
    ordering = ("created_at", "id")
    roles = {
        **dict.fromkeys(["list", "retrieve", "counts", "mask"], CONTRIBUTORS),
        **dict.fromkeys(["create", "review", "revisions", "verdicts", "crop"], REVIEWERS),
        **dict.fromkeys(["confirm", "normal"], READERS),
    }

    def visible(self, rows: Any) -> Any:
        return (rows if self.detail else rows.filter(original=None)).visible_to(self.access)

    @extend_schema(request=serializers.NewAnnotationSerializer)
    def create(self, request: Request, **_: Any) -> Response:
        """Add a point, box or mask of your own. That counts as your acceptance of it."""
        change = self.validated(serializers.NewAnnotationSerializer)
        series = get_object_or_404(self.project.series, pk=change.pop("series"), held=False)
        added = decisions.add(series, self.access, change.pop("annotation", uuid4()), decisions.Edit(**change))
        return self._answer(added, status=201)

    @extend_schema(request=serializers.ReviewSerializer)
    @action(["post"], detail=True)
    def review(self, request: Request, **_: Any) -> Response:
        """Decide, move, outline, rename, comment or undo, as one revision. Empty `runs` remove the outline."""
        edit = decisions.Edit(**self.validated(serializers.ReviewSerializer))
        return self._answer(decisions.review(self.get_object(), self.access, edit))

    @extend_schema(request=serializers.ConfirmationSerializer)
    @action(["post"], detail=True)
    def confirm(self, request: Request, **_: Any) -> Response:
        """The reader confirms a label of their own reading, or takes that back."""
        annotation = self.get_object()
        if annotation.reading is None or annotation.reading.reader_id != self.access.user.pk:
            raise PermissionDenied("Only the reader can confirm a label.")
        confirmation = self.validated(serializers.ConfirmationSerializer)
        return self._answer(confirming.confirm(annotation, self.access.user, **confirmation))

    @extend_schema(request=serializers.ReadingChoiceSerializer)
    @action(["post"], detail=False)
    def normal(self, request: Request, **_: Any) -> Response:
        """The reader marks the study of their reading as normal."""
        own = Reading.objects.filter(project=self.project, reader=self.access.user)
        reading = get_object_or_404(own, pk=self.validated(serializers.ReadingChoiceSerializer)["reading"])
        return self._answer(confirming.mark_normal(reading, self.access.user))

    @extend_schema(responses=serializers.RevisionSerializer(many=True), filters=False)
    @action(detail=True, pagination_class=None)
    def revisions(self, request: Request, **_: Any) -> Response:
        """Who changed what, oldest first."""
        revisions = self.get_object().revisions.select_related("author").order_by("number")
        return Response(serializers.RevisionSerializer(revisions, many=True).data)

    @extend_schema(responses=serializers.VerdictSerializer(many=True), filters=False)
    @action(detail=True, pagination_class=None)
    def verdicts(self, request: Request, **_: Any) -> Response:
        """What each of a double review decided. Empty until both have."""
        verdicts = with_details(self.get_object().copies.exclude(status=Status.PROPOSED)).order_by("decided_at")
        return Response(serializers.VerdictSerializer(verdicts if len(verdicts) > 1 else [], many=True).data)

    @extend_schema(responses=serializers.MaskSerializer)
    @action(detail=True, filter_backends=[])
    def mask(self, request: Request, **_: Any) -> Response:
        outline = self.get_object().outline
        return Response({"runs": runs_of(outline) if outline else []})

    @extend_schema(responses={(200, "image/jpeg"): OpenApiTypes.BINARY})
    @action(detail=True, filter_backends=[])
    def crop(self, request: Request, **_: Any) -> HttpResponse:
        """The image around the point, which lies in its middle."""
        from gazemark.annotations.crops import crop

        annotation = self.get_object()
        if annotation.series.held and self.access.role not in ADMINS:
            raise PermissionDenied("This image is held until an admin has looked at it.")
        return HttpResponse(crop(annotation), "image/jpeg", headers={"Cache-Control": "private, no-store"})

    @extend_schema(responses=serializers.CountsSerializer, filters=True)
    @action(detail=False)
    def counts(self, request: Request, **_: Any) -> Response:
        """How many annotations pass the filters, by status."""
        annotations: Any = self.filter_queryset(self.get_queryset())
        return Response(annotations.counts())

    def _answer(self, annotation: Annotation, status: int = 200) -> Response:
        return Response(self.get_serializer(annotation).data, status)
