from datetime import datetime
from typing import Any

from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request
from rest_framework.response import Response

from gazemark.platform.access import UNBLINDED
from gazemark.platform.api.account import PersonSerializer
from gazemark.platform.api.base import ProjectViewSet
from gazemark.platform.credentials import create_token
from gazemark.platform.models import ApiToken, Role


class TokenSerializer(serializers.ModelSerializer[ApiToken]):
    owner = PersonSerializer(source="membership.user", read_only=True)

    class Meta:
        model = ApiToken
        fields = ["id", "name", "prefix", "owner", "read_only", "expires_at", "last_used_at", "created_at"]
        read_only_fields = ["prefix", "last_used_at"]
        extra_kwargs = {"expires_at": {"required": False, "help_text": "In 90 days unless given."}}

    def validate_expires_at(self, expires_at: datetime) -> datetime:
        if expires_at <= timezone.now():
            raise serializers.ValidationError("That time has passed.")
        return expires_at


class NewTokenSerializer(TokenSerializer):
    secret = serializers.CharField(read_only=True, help_text="Shown this once.")

    class Meta(TokenSerializer.Meta):
        fields = [*TokenSerializer.Meta.fields, "secret"]


class TokensViewSet(mixins.ListModelMixin, mixins.DestroyModelMixin, ProjectViewSet):
    """The caller's API tokens; for an admin, everyone's."""

    queryset = ApiToken.objects.select_related("membership__user")
    serializer_class = TokenSerializer
    roles = dict.fromkeys(["list", "create", "destroy"], UNBLINDED)

    def check_permissions(self, request: Request) -> None:
        super().check_permissions(request)
        if request.auth:
            raise PermissionDenied("Tokens are managed when signed in, not with a token.")

    def visible(self, rows: Any) -> Any:
        tokens = rows.filter(membership__project=self.project)
        return tokens if self.access.role == Role.ADMIN else tokens.filter(membership__user=self.access.user)

    @extend_schema(responses={201: NewTokenSerializer})
    def create(self, request: Request, **_: Any) -> Response:
        membership = self.project.memberships.get(user=self.access.user)
        token, secret = create_token(membership, **self.validated(TokenSerializer))
        return Response({**TokenSerializer(token).data, "secret": secret}, status=201)
