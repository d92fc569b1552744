from typing import Any

from django.contrib.auth.validators import UnicodeUsernameValidator
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request
from rest_framework.response import Response

from gazemark.platform import projects
from gazemark.platform.access import ADMINS, REVIEWERS
from gazemark.platform.api.account import PersonSerializer
from gazemark.platform.api.base import ProjectViewSet
from gazemark.platform.credentials import sign_in_path
from gazemark.platform.models import Membership, Role


class MemberSerializer(serializers.ModelSerializer[Membership]):
    user = PersonSerializer(read_only=True)
    last_signed_in_at = serializers.DateTimeField(source="user.last_login", read_only=True, allow_null=True)

    class Meta:
        model = Membership
        fields = ["id", "user", "role", "last_signed_in_at", "created_at"]


class NewMemberSerializer(serializers.Serializer[Any]):
    username = serializers.CharField(max_length=150, validators=[UnicodeUsernameValidator()])
    name = serializers.CharField(max_length=150, required=False, allow_blank=True)
    role = serializers.ChoiceField(Role.choices)


class SignInLinkSerializer(serializers.Serializer[Any]):
    url = serializers.URLField()


class MembersViewSet(mixins.ListModelMixin, mixins.UpdateModelMixin, mixins.DestroyModelMixin, ProjectViewSet):
    queryset = Membership.objects.select_related("user")
    serializer_class = MemberSerializer
    http_method_names = ["get", "head", "post", "patch", "delete"]
    ordering = ("created_at", "id")
    roles = {"list": REVIEWERS, "create": ADMINS, "partial_update": ADMINS, "destroy": ADMINS, "link": ADMINS}

    @extend_schema(request=NewMemberSerializer, responses={201: MemberSerializer})
    def create(self, request: Request, **_: Any) -> Response:
        """Add a person. An unknown username becomes a new account."""
        membership = projects.add_member(self.project, **self.validated(NewMemberSerializer))
        return Response(MemberSerializer(membership).data, status=201)

    def perform_update(self, serializer: Any) -> None:
        projects.change_role(serializer.instance, serializer.validated_data.get("role", serializer.instance.role))

    def perform_destroy(self, instance: Membership) -> None:
        projects.remove_member(instance)

    @extend_schema(request=None, responses=SignInLinkSerializer)
    @action(["post"], detail=True)
    def link(self, request: Request, **_: Any) -> Response:
        """A one-time sign-in link for the member."""
        membership = self.get_object()
        if request.auth:
            raise PermissionDenied("A token cannot make sign-in links.")
        if not projects.may_hand_out_link(membership, self.access.user):
            raise PermissionDenied("This person has rights beyond your projects. `gazemark sign-in` makes their link.")
        return Response({"url": request.build_absolute_uri("/").rstrip("/") + sign_in_path(membership.user)})
