from collections.abc import Callable

Progress = Callable[[float, str], None]
"""Told the fraction done, from 0 to 1, and what is happening in words for the user."""


def no_progress(fraction: float, message: str) -> None:
    """For callers that nobody watches."""


def portion(progress: Progress, start: float, end: float) -> Progress:
    """The progress of one step that fills `start` to `end` of the whole."""
    return lambda fraction, message: progress(start + (end - start) * fraction, message)
