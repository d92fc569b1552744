"""Messages go one at a time. None is skipped: a failure holds back those after it until it has arrived."""

import random
import time
from datetime import timedelta
from http import HTTPStatus
from typing import Any
from uuid import UUID

import urllib3
from django.db import transaction
from django.utils import timezone
from rest_framework.renderers import JSONRenderer

from gazemark.exchange.feed import changes_after
from gazemark.exchange.models import Message, Webhook
from gazemark.exchange.webhooks.hosts import check_allowed
from gazemark.exchange.webhooks.signing import signed_headers
from gazemark.platform.errors import InputError
from gazemark.platform.progress import Progress

CHANGES_A_MESSAGE = 100
TIMEOUT_SECONDS = 15
TURN_SECONDS = 20
"""After this a long backlog gives way to other jobs."""
FIRST_WAIT_SECONDS, LONGEST_WAIT_SECONDS = 5, 3600
# The more particular come first: urllib3 counts a refused connection as a timeout.
CAUSES = {
    urllib3.exceptions.NameResolutionError: "The receiver's host name is not known.",
    urllib3.exceptions.NewConnectionError: "The receiver cannot be reached, or refused the connection.",
    urllib3.exceptions.SSLError: "The receiver's certificate is not trusted, or it does not speak TLS.",
    urllib3.exceptions.TimeoutError: f"The receiver did not answer within {TIMEOUT_SECONDS} s.",
    urllib3.exceptions.HTTPError: "The receiver broke off the connection.",
}


class GoneError(InputError):
    """The receiver wants no more."""


def deliver(webhook_id: UUID, progress: Progress) -> None:
    """Send what is waiting. A failure is noted on the webhook, and raised."""
    row, deadline = Webhook.objects.filter(pk=webhook_id), time.monotonic() + TURN_SECONDS
    with urllib3.PoolManager(retries=False, timeout=TIMEOUT_SECONDS) as pool:
        while time.monotonic() < deadline and (message := _next_message(webhook_id)):
            progress(0, "Sending changes")
            try:
                _send(pool, message)
            except InputError as error:
                now, failures = timezone.now(), message.webhook.failures + 1
                noted = {"failures": failures, "last_failure": str(error), "last_failure_at": now}
                paused = {"active": False} if isinstance(error, GoneError) else {}
                row.update(**noted, **paused, retry_at=now + wait_after(failures))
                raise
            with transaction.atomic():
                # The webhook's lock comes first everywhere. Only the worker that removes the message moves the cursor.
                if row.select_for_update().first() and message.delete()[0]:
                    row.update(cursor=message.cursor, delivered_at=timezone.now(), failures=0, retry_at=None)


def wait_after(failures: int) -> timedelta:
    seconds = min(FIRST_WAIT_SECONDS * 2 ** min(failures - 1, 20), LONGEST_WAIT_SECONDS)
    return timedelta(seconds=seconds * random.uniform(0.8, 1))


@transaction.atomic
def send_now(webhook_id: UUID) -> None:
    """End a pause or a wait. If nothing is waiting to go, a ping does."""
    for webhook in Webhook.objects.select_for_update().filter(pk=webhook_id):
        webhook.active, webhook.retry_at = True, None
        webhook.save(update_fields=["active", "retry_at"])
        if _next_message(webhook_id) is None:
            _compose(webhook, "ping", [], webhook.cursor)


@transaction.atomic
def _next_message(webhook_id: UUID) -> Message | None:
    if (webhook := Webhook.objects.select_for_update().filter(pk=webhook_id, active=True).first()) is None:
        return None
    if waiting := Message.objects.filter(webhook=webhook).select_related("webhook").first():
        return waiting
    page = changes_after(webhook.project_id, webhook.cursor, CHANGES_A_MESSAGE)
    return _compose(webhook, "labels.changed", page.results, page.cursor) if page.results else None


def _compose(webhook: Webhook, kind: str, changes: list[dict[str, Any]], cursor: int) -> Message:
    data = {"project": webhook.project_id, "cursor": cursor, "changes": changes}
    body = JSONRenderer().render({"type": kind, "timestamp": timezone.now(), "data": data})
    return Message.objects.create(webhook=webhook, body=body, cursor=cursor)


def _send(pool: urllib3.PoolManager, message: Message) -> None:
    webhook, body = message.webhook, bytes(message.body)
    # The operator may have taken the host off the list since the webhook was made.
    check_allowed(webhook.url)
    headers = {"Content-Type": "application/json", "User-Agent": "Gazemark"}
    headers |= signed_headers(webhook.secret, f"msg_{message.pk.hex}", body)
    try:
        answer = pool.request("POST", webhook.url, body=body, headers=headers, redirect=False, preload_content=False)
    except urllib3.exceptions.HTTPError as error:
        raise InputError(next(cause for kind, cause in CAUSES.items() if isinstance(error, kind))) from None
    # The answer's body is never read: it could be endless.
    answer.close()
    if answer.status == HTTPStatus.GONE:
        raise GoneError("The receiver answered 410 Gone, so the webhook was paused.")
    if 300 <= answer.status < 400:
        raise InputError(f"The receiver answered {answer.status}, a redirect. Redirects are not followed.")
    if not 200 <= answer.status < 300:
        raise InputError(f"The receiver answered {answer.status}.")
