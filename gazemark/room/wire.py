"""The messages of docs/capture.md, checked and parsed."""

import hashlib
from dataclasses import dataclass
from typing import Annotated, Literal
from uuid import UUID

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from gazemark.gaze.recording import Samples
from gazemark.platform.audio import SAMPLE_RATE
from gazemark.platform.errors import InputError
from gazemark.studies.coordinates import ScreenPoints

MAX_CHUNK_BYTES = 512 * 1024
MAX_CHUNK_SECONDS = 60
MAX_TEXT_BYTES = 1024
MAX_SCREENS = 4
LATEST_TIME = 2.0**32

Time = Annotated[float, Field(gt=0, lt=LATEST_TIME)]
Pixels = Annotated[float, Field(gt=-1e7, lt=1e7)]
Length = Annotated[float, Field(gt=1e-3, lt=1e7)]


class Message(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False, frozen=True)


class Ping(Message):
    type: Literal["ping"]
    sent: float


class Hello(Message):
    type: Literal["hello"]
    code: str = Field("", max_length=32)
    token: str = Field(min_length=32, max_length=128)
    tracker: str = Field(pattern=r"^[\w .+-]{1,40}$")
    simulated: bool = False


class Address(Message):
    stream: str = Field(pattern=r"^[A-Za-z0-9_-]{1,40}$")
    number: int = Field(ge=0, lt=2**31)


class Header(Address):
    kind: Literal["views", "pointer", "audio", "gaze"]
    reading: UUID | None = None
    screen: int = Field(0, ge=0, lt=MAX_SCREENS)
    calibration: UUID | None = None
    time: Time | None = None


class PagePosition(Message):
    left: Pixels
    top: Pixels
    ratio: float = Field(ge=0.1, le=20)


class Viewport(Message):
    series: UUID
    slice: int = Field(ge=0)
    rect: tuple[Pixels, Pixels, Length, Length]
    clip: tuple[Pixels, Pixels, Length, Length]
    flip_x: bool = False
    flip_y: bool = False
    quarter_turns: int = Field(0, ge=0, le=3)
    window: tuple[float, float] | None = None


class State(Message):
    time: Time
    page: PagePosition
    target: tuple[Pixels, Pixels] | None = None
    viewports: list[Viewport] = Field(max_length=16)


STATES = TypeAdapter(list[State])
_TEXT: TypeAdapter[Ping | Hello] = TypeAdapter(Annotated[Ping | Hello, Field(discriminator="type")])


@dataclass(frozen=True, eq=False)
class Received:
    """A well-formed chunk. `start` and `end` are on the server's clock."""

    header: Header
    content: Samples | list[State] | NDArray[np.int16]
    start: float
    end: float
    digest: int


def parse_text(text: str) -> Ping | Hello:
    if len(text) > MAX_TEXT_BYTES:
        raise InputError(f"A message may hold {MAX_TEXT_BYTES} characters.")
    try:
        return _TEXT.validate_json(text)
    except ValidationError as error:
        raise _malformed("message", error) from None


def parse_address(frame: bytes) -> Address:
    """Enough of a chunk to answer it, even if the rest is wrong."""
    try:
        return Address.model_validate_json(frame[:MAX_TEXT_BYTES].partition(b"\n")[0])
    except ValidationError as error:
        raise _malformed("chunk's header", error) from None


def parse_chunk(frame: bytes) -> Received:
    if len(frame) > MAX_CHUNK_BYTES:
        raise InputError(f"A chunk may hold {MAX_CHUNK_BYTES // 1024} KB.")
    line, _, payload = frame.partition(b"\n")
    try:
        header = Header.model_validate_json(line)
        content, start, end = _content(header, payload)
    except ValidationError as error:
        raise _malformed("chunk", error) from None
    if not 0 < start <= end < LATEST_TIME:
        raise InputError("The chunk's times are not Unix seconds.")
    if end - start > MAX_CHUNK_SECONDS:
        raise InputError(f"A chunk may span {MAX_CHUNK_SECONDS} seconds.")
    # Of the parsed header, so that a resend may spell its JSON differently.
    digest = hashlib.blake2b(header.model_dump_json().encode() + payload, digest_size=8).digest()
    return Received(header, content, start, end, int.from_bytes(digest, signed=True))


def _content(header: Header, payload: bytes) -> tuple[Samples | list[State] | NDArray[np.int16], float, float]:
    if header.kind == "views":
        if not (states := STATES.validate_json(payload)):
            raise InputError("A chunk of views needs at least one state.")
        return states, min(state.time for state in states), max(state.time for state in states)
    row_bytes = 2 if header.kind == "audio" else 24
    if not payload or len(payload) % row_bytes:
        raise InputError(f"A chunk of {header.kind} needs whole samples of {row_bytes} bytes, and at least one.")
    if header.kind == "audio":
        if header.time is None:
            raise InputError("A chunk of audio needs its `time`.")
        sound = np.frombuffer(payload, "<i2")
        return sound, header.time, header.time + len(sound) / SAMPLE_RATE
    rows = np.frombuffer(payload, "<f8").reshape(-1, 3)
    return Samples(rows[:, 0], ScreenPoints(rows[:, 1:])), float(rows[:, 0].min()), float(rows[:, 0].max())


def _malformed(what: str, error: ValidationError) -> InputError:
    first = error.errors()[0]
    place = ".".join(map(str, first["loc"]))
    return InputError(f"The {what} is malformed: {place + ': ' if place else ''}{first['msg']}.")
