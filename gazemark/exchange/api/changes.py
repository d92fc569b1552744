from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from gazemark.annotations.api.serializers import LabelSerializer
from gazemark.exchange import feed
from gazemark.platform.access import UNBLINDED
from gazemark.platform.api.base import ProjectViewSet
from gazemark.platform.api.pagination import Pages


class FeedQuerySerializer(serializers.Serializer[Any]):
    cursor = serializers.IntegerField(min_value=0, max_value=2**62, default=0, help_text="From the last answer.")
    limit = serializers.IntegerField(min_value=1, max_value=Pages.max_page_size, default=Pages.page_size)


class FeedChangeSerializer(serializers.Serializer[Any]):
    sequence = serializers.IntegerField()
    type = serializers.ChoiceField([feed.ACCEPTED, feed.RETRACTED])
    id = serializers.UUIDField()
    label = LabelSerializer(allow_null=True, help_text="Null for a retraction.")  # type: ignore[assignment]


class FeedPageSerializer(serializers.Serializer[Any]):
    results = FeedChangeSerializer(many=True)
    cursor = serializers.IntegerField(help_text="Keep it, and ask with it next time.")
    more = serializers.BooleanField(help_text="Whether more changes are waiting now.")


class ChangesViewSet(ProjectViewSet):
    roles = {"follow": UNBLINDED}

    @extend_schema(parameters=[FeedQuerySerializer], responses=FeedPageSerializer)
    def follow(self, request: Request, **_: Any) -> Response:
        """Labels that were accepted, changed or retracted after the cursor, oldest change first."""
        asked = self.validated(FeedQuerySerializer, request.query_params)
        return Response(feed.changes_after(self.project.pk, **asked)._asdict())
