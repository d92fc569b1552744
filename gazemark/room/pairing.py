"""A short code that the reader types lets a bridge exchange it for a lasting secret of its own."""

import time

from django.core.cache import cache
from django.db import transaction
from django.utils.crypto import get_random_string, salted_hmac

from gazemark.platform.access import Access
from gazemark.platform.errors import InputError
from gazemark.room.models import Pairing
from gazemark.room.wire import Hello

CODE_SECONDS = 5 * 60
SITTING_SECONDS = 16 * 3600
BACKLOG_SECONDS = 24 * 3600
"""For this long after a pairing has ended, its bridge may still deliver what it measured before."""
WRONG_CODES_A_MINUTE = 10

_UNMISTAKABLE = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"


@transaction.atomic
def offer_pairing(access: Access, screen: int) -> tuple[Pairing, str]:
    own = {"project": access.project, "reader": access.user, "screen": screen}
    Pairing.objects.filter(ends_at__lt=time.time() - BACKLOG_SECONDS).delete()
    Pairing.objects.filter(**own, paired=False).delete()
    code = get_random_string(8, _UNMISTAKABLE)
    pairing = Pairing.objects.create(**own, digest=_digest(code), ends_at=time.time() + CODE_SECONDS)
    return pairing, f"{code[:4]}-{code[4:]}"


def greet(hello: Hello, address: str) -> Pairing:
    """The pairing of a known token, or of a code, which is spent."""
    if pairing := paired_with(hello.token):
        return pairing
    attempts = f"wrong pairing codes from {address}".replace(" ", "-")
    if cache.get(attempts, 0) >= WRONG_CODES_A_MINUTE:
        raise InputError("There were too many wrong codes. Wait a minute and try again.")
    if _spend_code(hello) and (pairing := paired_with(hello.token)):
        return pairing
    if not cache.add(attempts, 1, timeout=60):
        cache.incr(attempts)
    raise InputError("This code is wrong, used or expired. The reading room shows a new one.")


def paired_with(token: str) -> Pairing | None:
    pairings = Pairing.objects.of_readers().filter(paired=True, ends_at__gt=time.time() - BACKLOG_SECONDS)
    return pairings.select_related("reader", "project").filter(digest=_digest(token)).first()


@transaction.atomic
def _spend_code(hello: Hello) -> bool:
    code = "".join(filter(str.isalnum, hello.code)).upper()
    offer = Pairing.objects.current().select_for_update().filter(digest=_digest(code), paired=False).first()
    if offer is None:
        return False
    now, digest = time.time(), _digest(hello.token)
    same_screen = Pairing.objects.filter(project=offer.project_id, reader=offer.reader_id, screen=offer.screen)
    same_screen.current().update(ends_at=now)
    Pairing.objects.filter(digest=digest).delete()
    same_screen.filter(pk=offer.pk).update(
        digest=digest, paired=True, ends_at=now + SITTING_SECONDS, tracker=hello.tracker, simulated=hello.simulated
    )
    return True


def _digest(secret: str) -> str:
    """Keyed, since a code is short enough to be found from a plain hash."""
    return salted_hmac("gazemark.room.pairing", secret, algorithm="sha256").hexdigest()
