"""Where webhooks may go. The operator decides, so that no project's admin can aim the server at its own network."""

from django.conf import settings
from urllib3.exceptions import LocationParseError
from urllib3.util import parse_url

from gazemark.platform.errors import InputError

DEFAULT_PORTS = {"https": 443, "http": 80}


def allowed_origins() -> list[str]:
    """An entry without a scheme means HTTPS."""
    origins = (_origin(entry if "://" in entry else f"https://{entry}") for entry in settings.WEBHOOK_HOSTS)
    return [origin for origin in origins if origin]


def check_allowed(url: str) -> None:
    if not (origin := _origin(url)):
        raise InputError("Give an address that starts with https:// or http://, and has no user name or password.")
    if origin not in allowed_origins():
        raise InputError(f"{origin[:260]} is not allowed. The server's operator lists hosts in GAZEMARK_WEBHOOK_HOSTS.")


def _origin(url: str) -> str:
    """By the parser that also makes the connection, so that the two cannot disagree about the host."""
    try:
        parts = parse_url(url)
    except LocationParseError:
        return ""
    if parts.scheme not in DEFAULT_PORTS or not parts.host or parts.auth is not None:
        return ""
    port = "" if parts.port in (None, DEFAULT_PORTS[parts.scheme]) else f":{parts.port}"
    return f"{parts.scheme}://{parts.host}{port}"
