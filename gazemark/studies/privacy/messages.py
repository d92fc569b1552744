"""Takes the names of an upload's files out of a message that will be stored."""

import re
from pathlib import Path

USUAL_NAME = re.compile(r"(recording|gaze|displays|dictation|audio|targets|truth|manifest)(\.[a-z0-9]{2,4}){1,2}")
"""Names that identify nobody, and that make a message easier to act on."""
QUOTED_NAME = re.compile(r'(?:(?<=image )|(?<=file )|(?<=patient ))"[^"]*"|"[^"]*"(?= has | holds )')
"""How messages about a recording quote what its tables call an image or a patient. They give the line too."""


def without_names(message: str, folder: Path, names: dict[str, str]) -> str:
    """`names` says what to call each file of the staged `folder` instead."""
    message = QUOTED_NAME.sub(lambda name: name[0] if USUAL_NAME.fullmatch(name[0][1:-1]) else '"…"', message)
    start, *pieces = message.split(str(folder))
    return start + "".join(_renamed(piece.replace("\\", "/").lstrip("/"), names) for piece in pieces)


def _renamed(text: str, names: dict[str, str]) -> str:
    """The text starts with a path within the upload."""
    name = max((name for name in names if text.startswith(name)), key=len, default=None)
    if name is None:
        return ("the upload" if text[:1] in ("", ":") else "a path in the upload") + _after_path(text)
    last, rest = name.rpartition("/")[2], text.removeprefix(name)
    shown = last if USUAL_NAME.fullmatch(last) else names[name]
    return f"an entry of {shown}{_after_path(rest)}" if rest.startswith("/") else shown + rest


def _after_path(text: str) -> str:
    _, colon, cause = text.partition(": ")
    return colon + cause
