"""The receiving side of the Standard Webhooks scheme."""

import base64
import hmac
import json
import time
from collections.abc import Iterable
from typing import Protocol

from gazemark_client.errors import SignatureError
from gazemark_client.shapes import Message

TOLERANCE_SECONDS = 300


class Headers(Protocol):
    def items(self) -> Iterable[tuple[str, str]]: ...


def verify_webhook(secret: str, headers: Headers, body: bytes) -> Message:
    """The message, if it was signed with the secret in the last five minutes. Give the body's bytes as they came."""
    given = {name.lower(): value for name, value in headers.items()}
    try:
        message_id, timestamp, signatures = (given[f"webhook-{name}"] for name in ("id", "timestamp", "signature"))
    except KeyError as missing:
        raise SignatureError(f"The header {missing} is missing.") from None
    key = base64.b64decode(secret.removeprefix("whsec_"))
    expected = b"v1," + base64.b64encode(hmac.digest(key, f"{message_id}.{timestamp}.".encode() + body, "sha256"))
    if not any(hmac.compare_digest(expected, signature) for signature in signatures.encode().split()):
        raise SignatureError("The signature does not fit this secret and body.")
    if abs(time.time() - int(timestamp)) > TOLERANCE_SECONDS:
        raise SignatureError("The message is more than five minutes old, or a clock is wrong.")
    return json.loads(body)
