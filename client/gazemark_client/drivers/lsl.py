"""A gaze stream of Lab Streaming Layer."""

from collections.abc import Iterator
from typing import Any

from gazemark_client.tracker import (
    LOST,
    BridgeError,
    Sample,
    SetupError,
    Tracker,
    import_extra,
    mean_of_valid,
    now,
    pixel_size,
)

SEARCH_SECONDS = SILENCE_SECONDS = 5.0
LOST_MARKERS = (0, -1, -32768)


def samples(stream: str = "", channels: str = "", valid: str = "", screen: str = "") -> Iterator[Sample]:
    """Takes the one stream of type Gaze, or the one that --stream names.

    --channels X,Y (or X,Y,X,Y for two eyes) and --valid (a flag or confidence for each eye) take labels, or numbers
    from 0. Otherwise the types ScreenX, ScreenY and Confidence are used. Pixels need --screen WxH.
    """
    pylsl = import_extra("pylsl", "lsl")
    try:
        inlet = pylsl.StreamInlet(_find(pylsl, stream), recover=False, processing_flags=pylsl.proc_clocksync)
        described = _channels(inlet.info(SEARCH_SECONDS))
        eyes = _eyes(described, channels, valid)
        in_pixels = screen or described[eyes[0][0]]["unit"].startswith(("pix", "px"))
        width, height = pixel_size(screen) if in_pixels else (1, 1)
        inlet.time_correction(SEARCH_SECONDS)
        far = 0
        while (pulled := inlet.pull_sample(SILENCE_SECONDS))[0] is not None:
            values, stamp = pulled
            x, y = mean_of_valid(_eye(values, *eye) for eye in eyes)
            far = far + 1 if not in_pixels and abs(x) + abs(y) > 20 else 0
            if far > 10:
                raise SetupError("its positions are not fractions. For pixels, give --screen, as in 1920x1080.")
            yield Sample(stamp - _offset(pylsl), x / width, y / height)
    except RuntimeError as error:  # pylsl's errors for a lost stream and a time-out.
        raise BridgeError(str(error)) from error
    raise BridgeError("the stream has gone silent.")


def _offset(pylsl: Any) -> float:
    """From LSL's clock to ours, read again if this thread was paused between the two."""
    while True:
        before, theirs = now(), pylsl.local_clock()
        if now() - before < 0.001:
            return theirs - before


def _find(pylsl: Any, name: str) -> Any:
    streams = pylsl.resolve_streams(2.0)
    found = [info for info in streams if (info.name() == name if name else info.type().lower() == "gaze")]
    if len(found) != 1:
        # On a shared network, taking the first could record another room's eyes.
        seen = ", ".join(f"{info.name()} ({info.type()}, on {info.hostname()})" for info in streams) or "none"
        raise BridgeError(f"found {len(found)} streams that fit. Name one with --stream. Streams seen: {seen}.")
    return found[0]


def _channels(info: Any) -> list[dict[str, str]]:
    element, channels = info.desc().child("channels").child("channel"), []
    for _ in range(info.channel_count()):
        channels.append({key: element.child_value(key).lower() for key in ("label", "type", "unit", "eye")})
        element = element.next_sibling()
    return channels


def _eyes(channels: list[dict[str, str]], named: str, flags: str) -> list[tuple[int, int, int | None]]:
    """The channels of x, y and validity for each eye."""

    def of_type(kind: str) -> list[int]:
        return [index for index, channel in enumerate(channels) if channel["type"] == kind]

    labels = [channel["label"] or str(index) for index, channel in enumerate(channels)]
    places = _indices(named, labels)
    if not places:
        if any(label.startswith("norm_pos_") for label in labels):
            raise BridgeError("this is gaze in a scene camera, not on a screen. Use the pupil driver with a surface.")
        places = [index for pair in zip(of_type("screenx"), of_type("screeny"), strict=False) for index in pair][:4]
        places = places or ([0, 1] if len(channels) == 2 else [])
    if len(places) not in (2, 4):
        raise BridgeError(f"say which channels hold the gaze, with --channels X,Y. It has {', '.join(labels)}.")
    eyes = []
    for number, (x, y) in enumerate(zip(places[::2], places[1::2], strict=True)):
        own = [index for index in of_type("confidence") if channels[index]["eye"] in (channels[x]["eye"], "", "both")]
        if labels[x].endswith("pogx"):  # Gazepoint's outlet has BPOGV beside BPOGX, and gives it no type.
            own += [index for index, label in enumerate(labels) if label == f"{labels[x][:-1]}v"]
        given = _indices(flags, labels)
        eyes.append((x, y, given[number % len(given)] if given else next(iter(own), None)))
    return eyes


def _indices(names: str, labels: list[str]) -> list[int]:
    known = {str(index): index for index in range(len(labels))} | {label: index for index, label in enumerate(labels)}
    try:
        return [known[name.strip()] for name in names.lower().split(",") if name]
    except KeyError as error:
        raise BridgeError(f"has no channel {error}. It has {', '.join(labels)}.") from error


def _eye(values: list[float], x: int, y: int, valid: int | None) -> tuple[float, float]:
    is_lost = (values[x] == values[y] and values[x] in LOST_MARKERS) or (valid is not None and values[valid] < 0.6)
    return LOST if is_lost else (values[x], values[y])


TRACKER = Tracker("Lab Streaming Layer", samples, synchronised=True)
