from typing import Any, cast

from django.db.models import F, QuerySet, Value
from rest_framework import mixins, serializers
from rest_framework.exceptions import PermissionDenied
from rest_framework.validators import UniqueValidator
from rest_framework.viewsets import GenericViewSet

from gazemark.platform.api.base import UUID_PATTERN
from gazemark.platform.models import ApiToken, Project, Role, User
from gazemark.platform.projects import create_project


class ProjectSerializer(serializers.ModelSerializer[Project]):
    name = serializers.CharField(
        max_length=120, validators=[UniqueValidator(Project.objects.all(), "That name is taken.", lookup="iexact")]
    )
    role = serializers.ChoiceField(Role.choices, read_only=True, help_text="The caller's role.")

    class Meta:
        model = Project
        fields = ["id", "name", "description", "role", "created_at"]


class ProjectsViewSet(
    mixins.ListModelMixin,
    mixins.RetrieveModelMixin,
    mixins.CreateModelMixin,
    mixins.UpdateModelMixin,
    GenericViewSet[Any],
):
    """The projects that the caller belongs to. A token sees its own."""

    queryset = Project.objects.none()
    serializer_class = ProjectSerializer
    http_method_names = ["get", "head", "post", "patch"]
    lookup_url_kwarg = "project_id"
    lookup_value_regex = UUID_PATTERN

    def get_queryset(self) -> QuerySet[Project]:
        if isinstance(token := self.request.auth, ApiToken):
            role = Role.READ_ONLY if token.read_only else token.membership.role
            return Project.objects.filter(pk=token.membership.project_id).annotate(role=Value(str(role)))
        return Project.objects.filter(memberships__user=self.request.user.pk).annotate(role=F("memberships__role"))

    def perform_create(self, serializer: Any) -> None:
        user = cast(User, self.request.user)
        if not user.is_staff or self.request.auth:
            raise PermissionDenied("Only the owner of this installation may create projects, when signed in.")
        serializer.instance = self.get_queryset().get(pk=create_project(user, **serializer.validated_data).pk)

    def perform_update(self, serializer: Any) -> None:
        if serializer.instance.role != Role.ADMIN:
            raise PermissionDenied("Only an admin may change the project.")
        serializer.save()
