"""Sign-in links and API tokens. Only digests of their secrets are stored."""

import hashlib
import secrets
from datetime import datetime, timedelta

from django.utils import timezone

from gazemark.platform.errors import InputError
from gazemark.platform.models import ApiToken, Membership, SignInLink, User

LINK_LIFETIME = timedelta(days=1)
TOKEN_LIFETIME = timedelta(days=90)
LAST_USE_PRECISION = timedelta(minutes=5)


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


def sign_in_path(user: User) -> str:
    """The secret rides in the fragment, which browsers send to no server and link previews do not spend."""
    secret = secrets.token_urlsafe(32)
    SignInLink.objects.filter(expires_at__lt=timezone.now()).delete()
    SignInLink.objects.create(user=user, digest=_digest(secret), expires_at=timezone.now() + LINK_LIFETIME)
    return f"/sign-in#{secret}"


def spend_sign_in_link(secret: str) -> User:
    links = SignInLink.objects.filter(digest=_digest(secret), expires_at__gt=timezone.now(), user__is_active=True)
    link = links.select_related("user").first()
    # Of two requests with one link, only one deletes its row.
    if link is None or not SignInLink.objects.filter(pk=link.pk).delete()[0]:
        raise InputError("This sign-in link has been used or has expired. `gazemark sign-in` prints a new one.")
    return link.user


def create_token(
    membership: Membership, name: str, read_only: bool = True, expires_at: datetime | None = None
) -> tuple[ApiToken, str]:
    secret = f"gm_{secrets.token_urlsafe(32)}"
    token = membership.tokens.create(
        name=name,
        digest=_digest(secret),
        prefix=secret[:9],
        read_only=read_only,
        expires_at=expires_at or timezone.now() + TOKEN_LIFETIME,
    )
    return token, secret


def use_token(secret: str) -> ApiToken | None:
    now = timezone.now()
    tokens = ApiToken.objects.filter(digest=_digest(secret), expires_at__gt=now, membership__user__is_active=True)
    token = tokens.select_related("membership__user", "membership__project").first()
    if token and (token.last_used_at is None or now - token.last_used_at > LAST_USE_PRECISION):
        ApiToken.objects.filter(pk=token.pk).update(last_used_at=now)
    return token
