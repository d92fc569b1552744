from collections.abc import Sequence
from functools import cached_property
from typing import Any, cast

from django.http import Http404
from rest_framework.exceptions import MethodNotAllowed, PermissionDenied
from rest_framework.request import Request
from rest_framework.viewsets import GenericViewSet

from gazemark.platform.access import Access, Roles, find_access
from gazemark.platform.api.filtering import refuse_unknown
from gazemark.platform.models import ApiToken, Project, User

UUID_PATTERN = "[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"


class ProjectViewSet(GenericViewSet[Any]):
    """A resource inside a project. Outsiders get 404, and an action that `roles` does not name is refused."""

    roles: dict[str, Roles] = {}
    lookup_value_regex = UUID_PATTERN

    @cached_property
    def access(self) -> Access:
        token = cast(ApiToken | None, self.request.auth)
        access = find_access(cast(User, self.request.user), self.kwargs["project_id"], token)
        if access is None:
            raise Http404
        return access

    @property
    def project(self) -> Project:
        return self.access.project

    def check_permissions(self, request: Request) -> None:
        super().check_permissions(request)
        role = self.access.role
        if self.action is None or self.action == "metadata":
            raise MethodNotAllowed(str(request.method))
        if role not in self.roles.get(self.action, ()):
            raise PermissionDenied(f"The {role.replace('_', '-')} role may not do this.")

    def get_queryset(self) -> Any:
        """The project's rows of `queryset`. Narrow them in `visible`."""
        rows = super().get_queryset()
        return rows.none() if getattr(self, "swagger_fake_view", False) else self.visible(rows)

    def visible(self, rows: Any) -> Any:
        return rows.filter(project=self.project)

    def validated(self, serializer_class: Any, data: Any = None, also: Sequence[str] = ()) -> Any:
        """The request's body, or other `data`, as checked by the serializer. A query may `also` hold these names."""
        serializer = serializer_class(data=self.request.data if data is None else data, context={"view": self})
        if data is self.request.query_params:
            refuse_unknown(data, [*serializer.fields, *also])
        serializer.is_valid(raise_exception=True)
        return serializer.validated_data
