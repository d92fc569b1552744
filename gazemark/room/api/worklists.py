from collections.abc import Callable, Sequence
from typing import Any

from django.db.models import Prefetch, Q
from django_filters import rest_framework as filters
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request
from rest_framework.response import Response

from gazemark.gaze.models import Reading
from gazemark.platform.access import ADMINS, READERS
from gazemark.platform.api.base import ProjectViewSet
from gazemark.room import takes, worklists
from gazemark.room.models import WAITING, Assignment, Worklist
from gazemark.studies.models import Series

STATES = [WAITING, *Reading.Status.values]


class NewWorklistSerializer(serializers.Serializer[Any]):
    name = serializers.CharField(max_length=120)
    studies = serializers.ListField(child=serializers.UUIDField(), min_length=1, max_length=20_000)
    readers = serializers.ListField(
        child=serializers.UUIDField(), min_length=1, max_length=1000, help_text="Ids of users."
    )
    shuffled = serializers.BooleanField(default=False)
    readers_per_study = serializers.IntegerField(min_value=1, required=False, allow_null=True)


class ReaderProgressSerializer(serializers.Serializer[Any]):
    id = serializers.UUIDField()
    name = serializers.CharField()
    assigned = serializers.IntegerField()
    ended = serializers.IntegerField()


class WorklistSerializer(serializers.ModelSerializer[Worklist]):
    assigned = serializers.SerializerMethodField()
    ended = serializers.SerializerMethodField()
    readers = serializers.SerializerMethodField()

    class Meta:
        model = Worklist
        fields = read_only_fields = ["id", "name", "shuffled", "assigned", "ended", "readers", "created_at"]

    def get_assigned(self, worklist: Worklist) -> int:
        return sum(reader["assigned"] for reader in self.get_readers(worklist))

    def get_ended(self, worklist: Worklist) -> int:
        return sum(reader["ended"] for reader in self.get_readers(worklist))

    @extend_schema_field(ReaderProgressSerializer(many=True))
    def get_readers(self, worklist: Worklist) -> list[dict[str, Any]]:
        return self.context["progress"].get(worklist.pk, [])


def _with_progress(page: Sequence[Worklist]) -> Any:
    return WorklistSerializer(page, many=True, context={"progress": Assignment.objects.progress_of(page)}).data


class WorklistsViewSet(mixins.DestroyModelMixin, ProjectViewSet):
    queryset = Worklist.objects.all()
    serializer_class = WorklistSerializer
    roles = {"list": ADMINS, "create": ADMINS, "destroy": ADMINS}

    def list(self, request: Request, **_: Any) -> Response:
        return self.get_paginated_response(_with_progress(self.paginate_queryset(self.get_queryset()) or []))

    @extend_schema(request=NewWorklistSerializer, responses={201: WorklistSerializer})
    def create(self, request: Request, **_: Any) -> Response:
        """Assign studies to readers."""
        worklist = worklists.create_worklist(self.project, **self.validated(NewWorklistSerializer))
        return Response(_with_progress([worklist])[0], status=201)

    def perform_destroy(self, instance: Worklist) -> None:
        worklists.delete_worklist(instance)


class AssignmentSerializer(serializers.ModelSerializer[Assignment]):
    worklist_name = serializers.CharField(source="worklist", read_only=True)
    study_name = serializers.CharField(source="study", read_only=True)
    study_description = serializers.CharField(source="study.description", read_only=True)
    modalities = serializers.SerializerMethodField()
    reader_name = serializers.CharField(source="reader", read_only=True)
    state = serializers.ChoiceField(STATES, read_only=True)

    class Meta:
        model = Assignment
        fields = read_only_fields = [
            "id",
            "worklist",
            "worklist_name",
            "study",
            "study_name",
            "study_description",
            "modalities",
            "reader",
            "reader_name",
            "position",
            "state",
            "reading",
        ]

    def get_modalities(self, assignment: Assignment) -> list[str]:
        return sorted({series.modality for series in assignment.study.series.all() if series.modality})


class AssignmentFilter(filters.FilterSet):
    worklist = filters.UUIDFilter()
    reader = filters.UUIDFilter()
    mine = filters.BooleanFilter(method="only_mine")
    open = filters.BooleanFilter(method="only_open", help_text="Whether the reader has yet to finish it.")
    state = filters.MultipleChoiceFilter(choices=[(state, state) for state in STATES], method="in_states")

    def only_mine(self, rows: Any, name: str, wanted: bool) -> Any:
        return rows.filter(reader=self.request.user) if wanted else rows

    def only_open(self, rows: Any, name: str, wanted: bool) -> Any:
        ended = Q(reading__status=Reading.Status.ENDED)
        return rows.filter(~ended if wanted else ended)

    def in_states(self, rows: Any, name: str, states: list[str]) -> Any:
        return rows.filter(Q(reading__status__in=states) | (Q(reading=None) if WAITING in states else Q()))


class AssignmentsViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, ProjectViewSet):
    """The studies that readers have to read, in order. A reader sees only their own."""

    queryset = Assignment.objects.select_related("worklist", "study", "reader", "reading").prefetch_related(
        Prefetch("study__series", Series.objects.readable().only("study", "modality"))
    )
    serializer_class = AssignmentSerializer
    filterset_class = AssignmentFilter
    ordering = ("turn", "id")
    roles = dict.fromkeys(["list", "retrieve", "start", "pause", "finish"], READERS)

    def visible(self, rows: Any) -> Any:
        rows = rows.filter(worklist__project=self.project)
        return rows if self.access.role in ADMINS else rows.filter(reader=self.access.user)

    @extend_schema(request=None)
    @action(["post"], detail=True)
    def start(self, request: Request, **_: Any) -> Response:
        """Start or resume recording."""
        return self._change(takes.start)

    @extend_schema(request=None)
    @action(["post"], detail=True)
    def pause(self, request: Request, **_: Any) -> Response:
        return self._change(takes.pause)

    @extend_schema(request=None)
    @action(["post"], detail=True)
    def finish(self, request: Request, **_: Any) -> Response:
        """End the reading and make its labels."""
        return self._change(takes.finish)

    def _change(self, change: Callable[[Assignment], None]) -> Response:
        assignment = self.get_object()
        if assignment.reader != self.access.user:
            raise PermissionDenied("This study is assigned to someone else.")
        change(assignment)
        return Response(AssignmentSerializer(assignment).data)
