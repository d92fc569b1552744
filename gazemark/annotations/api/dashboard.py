from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from gazemark.annotations.dashboard import Figures
from gazemark.platform import jobs
from gazemark.platform.access import REVIEWERS
from gazemark.platform.api.base import ProjectViewSet
from gazemark.platform.api.jobs import JobSerializer
from gazemark.platform.models import Job


class DashboardSerializer(serializers.Serializer[Job]):
    figures = serializers.SerializerMethodField(help_text="Null until they have been worked out once.")

    def get_figures(self, job: Job) -> Figures | None:
        return job.result


class DashboardViewSet(ProjectViewSet):
    serializer_class = DashboardSerializer
    roles = {"retrieve": REVIEWERS, "refresh": REVIEWERS}

    def retrieve(self, request: Request, **_: Any) -> Response:
        """Progress, acceptance, pace, accuracy and agreement, as last worked out."""
        return Response(DashboardSerializer(self.project.jobs.filter(kind="dashboard").first() or Job()).data)

    @extend_schema(request=None, responses={202: JobSerializer})
    def refresh(self, request: Request, **_: Any) -> Response:
        """Work the figures out again."""
        job = jobs.enqueue("dashboard", self.project, self.project.pk, user=self.access.user)
        return Response(JobSerializer(job).data, status=202)
