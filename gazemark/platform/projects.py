"""Creating projects and changing who belongs to them."""

from typing import Any

from django.contrib.auth.hashers import make_password
from django.db import transaction

from gazemark.platform.errors import InputError
from gazemark.platform.models import Membership, Project, Role, SignInLink, User

OWNER = "admin"


def owner() -> User:
    """The account of whoever runs the `gazemark` command."""
    return User.objects.get_or_create(username=OWNER, defaults={"is_staff": True, "password": make_password(None)})[0]


def project_named(name: str) -> Project | None:
    return Project.objects.filter(name__iexact=name.strip()).first()


@transaction.atomic
def create_project(admin: User, name: str, **settings: Any) -> Project:
    if not 0 < len(name.strip()) <= 120:
        raise InputError("A project's name has 1 to 120 characters.")
    project = Project.objects.create(name=name.strip(), **settings)
    project.memberships.create(user=admin, role=Role.ADMIN)
    return project


@transaction.atomic
def add_member(project: Project, username: str, role: str, name: str = "") -> Membership:
    user, _ = User.objects.get_or_create(
        username=username.lower(), defaults={"name": name, "password": make_password(None)}
    )
    # A link that another project's admin made must not open this project too.
    if user.last_login is None and not user.is_staff:
        SignInLink.objects.filter(user=user).delete()
    membership, created = project.memberships.get_or_create(user=user, defaults={"role": role})
    if not created:
        raise InputError(f"{user} is already a member.")
    return membership


def may_hand_out_link(membership: Membership, asker: User) -> bool:
    """Whoever holds a link can be that person, so the asker must gain no project by it."""
    user = membership.user
    if user.is_staff and user != asker:
        return False
    administered = Project.objects.filter(memberships__user=asker, memberships__role=Role.ADMIN)
    return not user.memberships.exclude(project__in=administered).exists()


@transaction.atomic
def change_role(membership: Membership, role: str) -> None:
    if role != Role.ADMIN:
        _keep_an_admin(membership)
    membership.role = role
    membership.save(update_fields=["role"])


@transaction.atomic
def remove_member(membership: Membership) -> None:
    _keep_an_admin(membership)
    membership.delete()


def _keep_an_admin(leaving: Membership) -> None:
    admins = Membership.objects.select_for_update().filter(project_id=leaving.project_id, role=Role.ADMIN)
    if list(admins.order_by("id")) == [leaving]:
        raise InputError("A project needs an admin. Make someone else an admin first.")
