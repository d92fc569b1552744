from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from gazemark.platform import jobs
from gazemark.platform.access import CONTRIBUTORS
from gazemark.platform.api.base import ProjectViewSet
from gazemark.platform.models import Job


class JobSerializer(serializers.ModelSerializer[Job]):
    title = serializers.SerializerMethodField()
    can_retry = serializers.SerializerMethodField()

    class Meta:
        model = Job
        fields = read_only_fields = [
            "id",
            "kind",
            "title",
            "subject",
            "status",
            "progress",
            "message",
            "error",
            "result",
            "attempts",
            "can_retry",
            "created_at",
            "started_at",
            "finished_at",
            "updated_at",
        ]

    def get_title(self, job: Job) -> str:
        return jobs.KINDS[job.kind].title

    def get_can_retry(self, job: Job) -> bool:
        return jobs.can_retry(job)


class JobsViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, ProjectViewSet):
    """Background work. A reader sees only the jobs that they caused."""

    queryset = Job.objects.all()
    serializer_class = JobSerializer
    filterset_fields = ["kind", "subject", "status"]
    roles = {"list": CONTRIBUTORS, "retrieve": CONTRIBUTORS, "retry": CONTRIBUTORS}

    def visible(self, rows: Any) -> Any:
        return jobs.visible_to(self.access)

    @extend_schema(request=None)
    @action(["post"], detail=True)
    def retry(self, request: Request, **_: Any) -> Response:
        """Run a failed job again."""
        return Response(JobSerializer(jobs.retry(self.get_object())).data)
