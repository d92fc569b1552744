from typing import Any

from django.db.models import Count, Q
from django.shortcuts import get_object_or_404
from django_filters import rest_framework as filters
from drf_spectacular.utils import extend_schema
from rest_framework import mixins
from rest_framework.decorators import action
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request
from rest_framework.response import Response

from gazemark.annotations import review
from gazemark.annotations.api import serializers
from gazemark.annotations.models import Annotation
from gazemark.gaze.models import Reading
from gazemark.platform.access import CONTRIBUTORS, MEMBERS, READERS, REVIEWERS
from gazemark.platform.api.base import ProjectViewSet


class LabelFilters(filters.FilterSet):
    reading = filters.UUIDFilter()
    series = filters.UUIDFilter()
    study = filters.UUIDFilter("series__study")
    finding = filters.CharFilter()
    origin = filters.ChoiceFilter(choices=Annotation.Origin.choices)


class AnnotationFilters(LabelFilters):
    status = filters.ChoiceFilter(choices=Annotation.Status.choices)
    unplaced = filters.BooleanFilter("x", "isnull")


class LabelsViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, ProjectViewSet):
    """The labels that a person has accepted, oldest first."""

    queryset = Annotation.objects.accepted().select_related("series__study__patient").defer("words")
    serializer_class = serializers.LabelSerializer
    filterset_class = LabelFilters
    ordering = ("created_at", "id")
    roles = {"list": MEMBERS - READERS | REVIEWERS, "retrieve": MEMBERS - READERS | REVIEWERS}


class AnnotationsViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, ProjectViewSet):
    """Labels in any state, with the sentence that made them. A reader sees those of their own readings."""

    queryset = Annotation.objects.select_related("series__study__patient", "decided_by")
    serializer_class = serializers.AnnotationSerializer
    filterset_class = AnnotationFilters
    ordering = ("created_at", "id")
    roles = {
        **dict.fromkeys(["list", "retrieve", "counts"], CONTRIBUTORS),
        **dict.fromkeys(["review", "revisions"], REVIEWERS),
        **dict.fromkeys(["confirm", "normal"], READERS),
    }

    def visible(self, rows: Any) -> Any:
        return rows.visible_to(self.access)

    @extend_schema(request=serializers.ReviewSerializer)
    @action(["post"], detail=True)
    def review(self, request: Request, **_: Any) -> Response:
        """Accept, reject, move or rename a label, in one step."""
        changes = self.validated(serializers.ReviewSerializer)
        return self._answer(review.review(self.get_object(), self.access.user, **changes))

    @extend_schema(request=serializers.ConfirmationSerializer)
    @action(["post"], detail=True)
    def confirm(self, request: Request, **_: Any) -> Response:
        """The reader confirms a label of their own reading, or takes that back."""
        annotation = self.get_object()
        if annotation.reading is None or annotation.reading.reader_id != self.access.user.pk:
            raise PermissionDenied("Only the reader can confirm a label.")
        confirmation = self.validated(serializers.ConfirmationSerializer)
        return self._answer(review.confirm(annotation, self.access.user, **confirmation))

    @extend_schema(request=serializers.ReadingChoiceSerializer)
    @action(["post"], detail=False)
    def normal(self, request: Request, **_: Any) -> Response:
        """The reader marks the study of their reading as normal."""
        own = Reading.objects.filter(project=self.project, reader=self.access.user)
        reading = get_object_or_404(own, pk=self.validated(serializers.ReadingChoiceSerializer)["reading"])
        return self._answer(review.mark_normal(reading, self.access.user))

    @extend_schema(responses=serializers.RevisionSerializer(many=True), filters=False)
    @action(detail=True, pagination_class=None)
    def revisions(self, request: Request, **_: Any) -> Response:
        """Who changed what, oldest first."""
        revisions = self.get_object().revisions.select_related("author").order_by("number")
        return Response(serializers.RevisionSerializer(revisions, many=True).data)

    @extend_schema(responses=serializers.CountsSerializer, filters=True)
    @action(detail=False)
    def counts(self, request: Request, **_: Any) -> Response:
        """How many annotations pass the filters, by status."""
        counts = {status: Count("pk", filter=Q(status=status)) for status in Annotation.Status.values}
        return Response(self.filter_queryset(self.get_queryset()).aggregate(**counts))

    def _answer(self, annotation: Annotation) -> Response:
        return Response(self.get_serializer(annotation).data)
