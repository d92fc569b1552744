"""The two capture sockets of docs/capture.md."""

import asyncio
import time
from typing import Any

from channels.consumer import get_handler_name
from django.db import DatabaseError

from gazemark.gaze.recording import Samples
from gazemark.platform.access import READERS
from gazemark.platform.errors import InputError
from gazemark.platform.sockets import RECHECK_SECONDS, SERVER_FAILED, SIGNED_OUT, ProjectSocket, Socket, in_database
from gazemark.room import relay, wire
from gazemark.room.models import Pairing
from gazemark.room.pairing import greet, paired_with
from gazemark.room.receiving import BridgeReceiver, PageReceiver

MALFORMED = 4400
FRAMES_A_SECOND = 200
BYTES_A_SECOND = 4 * 2**20
BURST_SECONDS = 2
NOT_PAIRED = "This bridge is not paired. The reading room shows a new code."


class ChunkSocket(Socket):
    """Answers pings, and each chunk once it is committed. A database failure closes it, unanswered."""

    # No layer of that name exists. Recording goes on while Redis is away; only the relay needs it.
    channel_layer_alias = "none"
    identity: dict[str, str] = {}
    """Added to each pong, so that a page sends no outbox that belongs to someone who was signed in before."""
    _paid_until = 0.0

    async def take(self, chunk: wire.Received) -> dict[str, Any] | None:
        """Store the chunk, and say what its acknowledgement adds. None leaves it unanswered."""
        raise NotImplementedError

    async def hello(self, hello: wire.Hello) -> None:
        raise InputError("Only a bridge says hello.")

    async def dispatch(self, message: dict[str, Any]) -> None:
        # Channels would first tidy database connections, on one thread for all sockets. `in_database` tidies its own.
        await getattr(self, get_handler_name(message))(message)

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None, **_: Any) -> None:
        arrived = time.time()
        await self._pace(len(text_data or bytes_data or ""))
        try:
            if bytes_data is not None:
                await self._answer(bytes_data)
            elif isinstance(message := wire.parse_text(text_data or ""), wire.Hello):
                await self.hello(message)
            else:
                times = {"sent": message.sent, "time": (arrived + time.time()) / 2}
                await self.send_json({"type": "pong", **times, **self.identity})
        except InputError as error:
            await self.fail(str(error), MALFORMED)

    async def fail(self, reason: str, code: int) -> None:
        await self.send_json({"type": "error", "reason": reason})
        await self.close(code)

    async def _answer(self, frame: bytes) -> None:
        address = wire.parse_address(frame).model_dump()
        try:
            more = await self.take(wire.parse_chunk(frame))
        except InputError as error:
            await self.send_json({"type": "refused", **address, "reason": str(error)})
        else:
            if more is not None:
                await self.send_json({"type": "ack", **address, **more})

    async def _pace(self, size: int) -> None:
        """Slow a sender down rather than refuse it, since it may be catching up after an outage."""
        now = time.monotonic()
        self._paid_until = max(self._paid_until, now) + max(1 / FRAMES_A_SECOND, size / BYTES_A_SECOND)
        if (debt := self._paid_until - now - BURST_SECONDS) > 0:
            await asyncio.sleep(debt)


class PageSocket(ChunkSocket, ProjectSocket):
    roles = READERS

    async def opened(self) -> None:
        self._receiver, self.identity = PageReceiver(self.access), {"reader": str(self.access.user.pk)}
        self.in_background(relay.follow(self.access, self.send_json))

    async def take(self, chunk: wire.Received) -> dict[str, Any]:
        return {"state": await in_database(self._receiver.store, chunk)}


class BridgeSocket(ChunkSocket):
    _pairing: Pairing | None = None
    _token = ""
    _closed = False

    async def connect(self) -> None:
        await self.accept()
        self.in_background(self._watch_pairing())

    async def websocket_receive(self, message: Any) -> None:
        if not self._closed:
            await super().websocket_receive(message)

    async def fail(self, reason: str, code: int) -> None:
        if not self._closed:
            self._closed = True
            await super().fail(reason, code)

    async def hello(self, hello: wire.Hello) -> None:
        if self._token:
            raise InputError("A bridge says hello once.")
        self._token = hello.token
        try:
            self._pairing = await in_database(greet, hello, (self.scope.get("client") or [""])[0])
        except InputError as error:
            await self.fail(str(error), SIGNED_OUT)
        else:
            self._receiver = BridgeReceiver(self._pairing)
            names = {"reader": str(self._pairing.reader), "project": self._pairing.project.name}
            await self.send_json({"type": "welcome", **names, "screen": self._pairing.screen})

    async def take(self, chunk: wire.Received) -> dict[str, Any] | None:
        pairing = self._pairing
        if pairing is None or chunk.start > pairing.ends_at:
            await self.fail(NOT_PAIRED, SIGNED_OUT)
            return None
        await in_database(self._receiver.store, chunk)
        if isinstance(chunk.content, Samples):
            self.in_background(relay.publish(pairing, chunk.content))
        return None if self._closed else {}

    async def _watch_pairing(self) -> None:
        while not self._closed:
            await asyncio.sleep(RECHECK_SECONDS)
            if not self._token:
                await self.fail("A bridge's first message is hello.", MALFORMED)
            elif self._pairing:
                await self._check_pairing()

    async def _check_pairing(self) -> None:
        try:
            self._pairing = await in_database(paired_with, self._token)
        except DatabaseError:
            await self.fail("The server has lost its database.", SERVER_FAILED)
        if self._pairing is None:
            await self.fail(NOT_PAIRED, SIGNED_OUT)
