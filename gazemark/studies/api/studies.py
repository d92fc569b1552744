from typing import Any

import django_filters
from django.db.models import Exists, OuterRef
from django.http import Http404, HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import mixins
from rest_framework.decorators import action
from rest_framework.exceptions import PermissionDenied
from rest_framework.negotiation import BaseContentNegotiation
from rest_framework.request import Request
from rest_framework.response import Response

from gazemark.platform.access import ADMINS, MEMBERS, UNBLINDED
from gazemark.platform.api.base import ProjectViewSet
from gazemark.studies import curation, display
from gazemark.studies.api import serializers
from gazemark.studies.models import Reference, Series, Study

RAW = {(200, "application/octet-stream"): OpenApiTypes.BINARY}
UNCHANGING = "private, max-age=86400, immutable"
"""Pixels never change, but a copy should not long outlive the right to see it."""


class AnyAccept(BaseContentNegotiation):
    """For actions that answer with bytes: whatever the client accepts, their errors are JSON."""

    def select_renderer(self, request: Request, renderers: Any, format_suffix: Any = None) -> Any:
        return renderers[0], renderers[0].media_type

    def select_parser(self, request: Request, parsers: Any) -> Any:
        return parsers[0]


class StudyFilter(django_filters.FilterSet):
    search = django_filters.CharFilter(method="matching", max_length=200, label="Words of pseudonyms or descriptions")
    patient = django_filters.CharFilter("patient__pseudonym", label="A patient's pseudonym")
    patient_known = django_filters.BooleanFilter("patient", "isnull", exclude=True)
    modality = django_filters.CharFilter(method="with_modality")
    held = django_filters.BooleanFilter(method="with_held")

    def matching(self, studies: Any, _: str, words: str) -> Any:
        return studies.matching(words)

    def with_modality(self, studies: Any, _: str, modality: str) -> Any:
        return studies.filter(Exists(Series.objects.filter(study=OuterRef("pk"), modality=modality.upper())))

    def with_held(self, studies: Any, _: str, held: bool) -> Any:
        has_held = Exists(Series.objects.current().filter(study=OuterRef("pk"), held=True))
        return studies.filter(has_held if held else ~has_held)


class StudiesViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, mixins.DestroyModelMixin, ProjectViewSet):
    """De-identified studies with their series, newest first."""

    queryset = Study.objects.with_series()
    serializer_class = serializers.StudySerializer
    filterset_class = StudyFilter
    roles = {"list": MEMBERS, "retrieve": MEMBERS, "summary": MEMBERS, "destroy": ADMINS}

    def perform_destroy(self, instance: Study) -> None:
        curation.delete_study(instance)

    @extend_schema(responses=serializers.StudiesSummarySerializer, filters=False)
    @action(["get"], detail=False)
    def summary(self, request: Request, **_: Any) -> Response:
        """Totals, and a warning where patients are unknown."""
        studies = Study.objects.filter(project=self.project)
        held = Series.objects.current().filter(project=self.project, held=True).count()
        return Response(studies.totals() | {"held_series": held, "warning": studies.patient_warning()})


class SeriesFilter(django_filters.FilterSet):
    study = django_filters.UUIDFilter("study_id")
    held = django_filters.BooleanFilter()


class SeriesViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, mixins.DestroyModelMixin, ProjectViewSet):
    """One phase of one series each, with its geometry and pixels."""

    queryset = Series.objects.select_related("study").defer("slice_keys")
    serializer_class = serializers.SeriesSerializer
    filterset_class = SeriesFilter
    ordering = ("created_at", "id")
    roles = dict.fromkeys(("list", "retrieve", "frames", "thumbnail"), MEMBERS) | {"release": ADMINS, "destroy": ADMINS}

    def visible(self, rows: Any) -> Any:
        return super().visible(rows.filter(superseded=False) if self.action == "list" else rows)

    def perform_destroy(self, instance: Series) -> None:
        curation.delete_series(instance)

    @extend_schema(parameters=[serializers.SliceRangeSerializer], responses=RAW)
    @action(["get"], detail=True, content_negotiation_class=AnyAccept, filter_backends=[])
    def frames(self, request: Request, **_: Any) -> HttpResponse:
        """Consecutive slices after rescaling: raw little-endian values of the series' `dtype`, row by row."""
        series = self._shown_series()
        return _pixels(series, display.raw_frames(series, _slices_asked_for(self, series)))

    @extend_schema(responses={(200, "image/jpeg"): OpenApiTypes.BINARY})
    @action(["get"], detail=True, content_negotiation_class=AnyAccept, filter_backends=[])
    def thumbnail(self, request: Request, **_: Any) -> HttpResponse:
        series = self._shown_series()
        return _pixels(series, display.thumbnail(series), "image/jpeg")

    @extend_schema(request=None)
    @action(["post"], detail=True)
    def release(self, request: Request, **_: Any) -> Response:
        """Say that a held series shows no identifying text. To reject one, delete it."""
        curation.release(series := self.get_object(), self.access.user)
        return Response(self.get_serializer(series).data)

    def _shown_series(self) -> Series:
        series = self.get_object()
        if series.held and self.access.role not in ADMINS:
            raise PermissionDenied("These images may show identifying text. An admin has to look at them first.")
        return series


class ReferenceFilter(django_filters.FilterSet):
    series = django_filters.UUIDFilter("series_id")
    study = django_filters.UUIDFilter("series__study_id")


class ReferencesViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, mixins.DestroyModelMixin, ProjectViewSet):
    """Known masks and boxes. Readers do not get them, since they would give the answers away."""

    queryset = Reference.objects.defer("packed_mask")
    serializer_class = serializers.ReferenceSerializer
    filterset_class = ReferenceFilter
    ordering = ("created_at", "id")
    roles = dict.fromkeys(("list", "retrieve", "mask"), UNBLINDED) | {"destroy": ADMINS}

    def visible(self, rows: Any) -> Any:
        """A superseded series' references are listed only for that series, since the fuller one has copies."""
        lists_many = self.action == "list" and not self.request.query_params.get("series")
        return super().visible(rows.filter(series__superseded=False) if lists_many else rows)

    @extend_schema(parameters=[serializers.SliceRangeSerializer], responses=RAW)
    @action(["get"], detail=True, content_negotiation_class=AnyAccept, filter_backends=[])
    def mask(self, request: Request, **_: Any) -> HttpResponse:
        """Consecutive slices on the series' grid, a byte of 0 or 1 for each pixel."""
        reference = self.get_object()
        indices = _slices_asked_for(self, reference.series)
        return _pixels(reference.series, reference.mask(indices.start, indices.stop).tobytes())


def _slices_asked_for(view: ProjectViewSet, series: Series) -> range:
    indices = display.slice_range(series, **view.validated(serializers.SliceRangeSerializer, view.request.query_params))
    if not indices:
        raise Http404
    return indices


def _pixels(series: Series, content: bytes, content_type: str = "application/octet-stream") -> HttpResponse:
    return HttpResponse(content, content_type, headers={"Cache-Control": "no-store" if series.held else UNCHANGING})
