"""Who is asking, in which project, with which role."""

from dataclasses import dataclass
from uuid import UUID

from gazemark.platform.models import ApiToken, Membership, Project, Role, User

Roles = frozenset[str]

ADMINS: Roles = frozenset({Role.ADMIN})
REVIEWERS: Roles = ADMINS | {Role.REVIEWER}
READERS: Roles = ADMINS | {Role.READER}
CONTRIBUTORS: Roles = REVIEWERS | READERS
MEMBERS: Roles = CONTRIBUTORS | {Role.READ_ONLY}
UNBLINDED: Roles = MEMBERS - {Role.READER}
"""Those who may see everyone's labels. Readers stay blind to each other."""


@dataclass(frozen=True)
class Access:
    user: User
    project: Project
    role: str


def find_access(user: User, project_id: UUID, token: ApiToken | None = None) -> Access | None:
    """None for an outsider. A token reaches its own project alone."""
    if token is not None:
        # The read-only role sees every label, so it is not for someone who has since been made a reader.
        if token.membership.project_id != project_id or token.membership.role not in UNBLINDED:
            return None
        return Access(user, token.membership.project, Role.READ_ONLY if token.read_only else token.membership.role)
    membership = Membership.objects.select_related("project").filter(user=user, project_id=project_id).first()
    return Access(user, membership.project, membership.role) if membership else None
