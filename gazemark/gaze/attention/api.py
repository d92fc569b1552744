from functools import cached_property
from typing import Any
from uuid import UUID

from django.http import HttpResponse
from django.utils.http import content_disposition_header
from django_filters import FilterSet, UUIDFilter
from drf_spectacular.utils import extend_schema
from rest_framework import mixins
from rest_framework.decorators import action
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request
from rest_framework.response import Response

from gazemark.gaze.attention import comparison, serializers
from gazemark.gaze.attention.analysis import Row
from gazemark.gaze.attention.downloads import GRAPH_FILES, MEDIA_TYPES, READER_FILES
from gazemark.gaze.attention.models import StudyAttention
from gazemark.gaze.attention.report import Report, report_on
from gazemark.platform.access import ADMINS, CONTRIBUTORS, REVIEWERS
from gazemark.platform.api.base import ProjectViewSet
from gazemark.studies.models import Series

FILE = {(200, "*/*"): bytes}


class AttentionFilters(FilterSet):
    reading = UUIDFilter()
    study = UUIDFilter()
    reader = UUIDFilter("reading__reader")


class AttentionViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, ProjectViewSet):
    """How each study was looked at in each reading. Readers see their own; admins and reviewers see all."""

    queryset = StudyAttention.objects.described()
    serializer_class = serializers.AttentionSerializer
    filterset_class = AttentionFilters
    ordering = ("created_at", "position", "id")
    roles = {
        **dict.fromkeys(("list", "retrieve", "search", "graph", "scene", "measures", "map", "download"), CONTRIBUTORS),
        **dict.fromkeys(("readers", "download_readers"), REVIEWERS),
    }

    @cached_property
    def stand_in_names(self) -> dict[UUID, str]:
        return comparison.stand_in_names(self.project)

    def visible(self, rows: Any) -> Any:
        return rows.visible_to(self.access)

    @extend_schema(responses=serializers.AttentionSearchSerializer)
    @action(detail=True)
    def search(self, request: Request, **_: Any) -> Response:
        """The regions of interest, the dwell on each series, the moves between series, and slice against time."""
        report = report_on(self.get_object())
        found = {"regions": report.regions(), "series": report.series_rows, "transitions": report.transitions()}
        return Response({**found, "depth": report.depth()})

    @extend_schema(parameters=[serializers.GraphQuery], responses=serializers.AttentionGraphSerializer)
    @action(detail=True)
    def graph(self, request: Request, **_: Any) -> Response:
        """The sparse graph at an edge ratio, as `gazemark attention` writes it."""
        report, query = self._report(serializers.GraphQuery)
        return Response(report.analysis.document(report.names, query["edge_ratio"]))

    @extend_schema(parameters=[serializers.ScopeQuery], responses=serializers.AttentionSceneSerializer)
    @action(detail=True)
    def scene(self, request: Request, **_: Any) -> Response:
        """All it takes to draw the dense graph, the clustered one, and the sparse one at any edge ratio."""
        return Response(self._report(serializers.ScopeQuery)[0].scene())

    @extend_schema(parameters=[serializers.ScopeQuery], responses=serializers.GraphCurvesSerializer)
    @action(detail=True)
    def measures(self, request: Request, **_: Any) -> Response:
        """Diameter ratio, rank correlation of betweenness and Laplacian error, at edge ratios from 0.05 to 1."""
        analysis = self._report(serializers.ScopeQuery)[0].analysis
        return Response({"attention": analysis.curves, "uniform": analysis.uniform_curves})

    @extend_schema(parameters=[serializers.MapQuery], responses={(200, "image/png"): bytes})
    @action(detail=True)
    def map(self, request: Request, **_: Any) -> HttpResponse:
        """The heat map, scan path or coverage of a slice."""
        row, query = self.get_object(), self.validated(serializers.MapQuery, request.query_params)
        held = Series.objects.filter(id__in=row.stacks, held=True)
        if query["background"] and self.access.role not in ADMINS and held.exists():
            raise PermissionDenied("An image of this study is held until an admin has checked it for burned-in text.")
        return _file(row.study.name, f"{query['layer']}.png", report_on(row).map(**query))

    @extend_schema(parameters=[serializers.GraphFileQuery], responses=FILE)
    @action(detail=True)
    def download(self, request: Request, **_: Any) -> HttpResponse:
        """A part of the analysis as CSV, GraphML, JSON or PNG."""
        report, query = self._report(serializers.GraphFileQuery)
        return _file(
            self.get_object().study.name, query["file"], GRAPH_FILES[query["file"]](report, query["edge_ratio"])
        )

    @extend_schema(parameters=[serializers.ComparisonQuery], responses=serializers.ReaderComparisonSerializer)
    @action(detail=False, pagination_class=None)
    def readers(self, request: Request, **_: Any) -> Response:
        """Each reader's figures across scans, among them the Laplacian error at edge ratio 0.9."""
        scans, _query = self._scans(serializers.ComparisonQuery)
        return Response(serializers.ReaderComparisonSerializer(comparison.compare(scans)).data)

    @extend_schema(parameters=[serializers.ComparisonFileQuery], responses=FILE)
    @action(detail=False, url_path="readers/download", pagination_class=None)
    def download_readers(self, request: Request, **_: Any) -> HttpResponse:
        """A CSV row for each reading of each study, or the plot of the readers' errors."""
        scans, query = self._scans(serializers.ComparisonFileQuery)
        return _file("attention", query["file"], READER_FILES[query["file"]](scans))

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        """A client may well accept only the type of the file that it asks for."""
        return super().perform_content_negotiation(request, force=True)

    def _report(self, query_class: Any) -> tuple[Report, Row]:
        row, query = self.get_object(), self.validated(query_class, self.request.query_params)
        return report_on(row).narrowed(query.get("series"), query["seed"]), query

    def _scans(self, query_class: Any) -> tuple[list[Row], Row]:
        rows, query = self.get_queryset(), self.validated(query_class, self.request.query_params)
        return comparison.scans(rows.read_more_than_once() if query["shared"] else rows, self.stand_in_names), query


def _file(subject: str, name: str, content: bytes) -> HttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, f"{subject}-{name}")}
    return HttpResponse(content, MEDIA_TYPES[name.rpartition(".")[2]], headers=headers)
