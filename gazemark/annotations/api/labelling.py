from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import mixins
from rest_framework.request import Request
from rest_framework.response import Response

from gazemark.annotations.api.serializers import LabellingSettingsSerializer
from gazemark.annotations.models import LabellingSettings
from gazemark.gaze.models import Reading
from gazemark.platform import jobs
from gazemark.platform.access import ADMINS, CONTRIBUTORS, REVIEWERS
from gazemark.platform.api.base import ProjectViewSet
from gazemark.platform.api.jobs import JobSerializer


class LabellingViewSet(mixins.RetrieveModelMixin, mixins.UpdateModelMixin, ProjectViewSet):
    """How the project makes and accepts labels."""

    serializer_class = LabellingSettingsSerializer
    roles = {"retrieve": CONTRIBUTORS, "partial_update": ADMINS, "process": REVIEWERS}

    def get_object(self) -> LabellingSettings:
        return LabellingSettings.of(self.project)

    @extend_schema(request=None, responses={202: JobSerializer})
    def process(self, request: Request, reading_id: Any, **_: Any) -> Response:
        """Label a reading again, with the present settings and the reviewers' corrections. Decisions are kept."""
        reading = get_object_or_404(Reading, project=self.project, pk=reading_id)
        job = jobs.enqueue("transcribe", self.project, reading.pk, user=self.access.user, queue=jobs.Queue.SPEECH)
        return Response(JobSerializer(job).data, status=202)
