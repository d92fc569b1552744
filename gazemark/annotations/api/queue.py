from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from gazemark.annotations.api import serializers
from gazemark.annotations.api.annotations import with_details
from gazemark.annotations.api.filters import AnnotationFilters
from gazemark.annotations.models import Annotation
from gazemark.annotations.review import queue
from gazemark.platform.access import REVIEWERS
from gazemark.platform.api.base import ProjectViewSet


class QueueViewSet(ProjectViewSet):
    queryset = Annotation.objects.all()
    serializer_class = serializers.AnnotationSerializer
    filterset_class = AnnotationFilters
    pagination_class = None
    roles = {"take": REVIEWERS, "give_back": REVIEWERS}

    @extend_schema(request=serializers.TakeSerializer, responses=serializer_class(many=True), filters=True)
    def take(self, request: Request, **_: Any) -> Response:
        """Claim the next proposals for ten minutes, and renew your earlier claims. Nobody else is given them."""
        asked = self.validated(serializers.TakeSerializer)
        if asked.pop("fresh"):
            queue.give_back(self.access)
        candidates: Any = self.filter_queryset(self.get_queryset())
        ids = [one.pk for one in queue.take(candidates, self.access, **asked)]
        taken = with_details(Annotation.with_copies.all()).in_bulk(ids)
        return Response(self.get_serializer([taken[pk] for pk in ids if pk in taken], many=True).data)

    @extend_schema(responses={204: None})
    def give_back(self, request: Request, **_: Any) -> Response:
        """End your claims."""
        queue.give_back(self.access)
        return Response(status=204)
