"""The two capture sockets of docs/capture.md."""

import asyncio
import time
from collections.abc import Callable
from typing import Any

from channels.generic.websocket import AsyncJsonWebsocketConsumer

from gazemark.gaze.recording import Samples
from gazemark.platform.access import READERS
from gazemark.platform.errors import InputError
from gazemark.platform.sockets import RECHECK_SECONDS, SIGNED_OUT, ProjectSocket, in_database
from gazemark.room import relay, wire
from gazemark.room.models import Pairing
from gazemark.room.pairing import greet, paired_with
from gazemark.room.receiving import PageReceiver, store_from_bridge

MALFORMED = 4400
FRAMES_A_SECOND = 200
BYTES_A_SECOND = 4 * 2**20
BURST_SECONDS = 2
HELLO_SECONDS = 10


class ChunkSocket(AsyncJsonWebsocketConsumer):
    """Answers pings, and each chunk once it is committed. A database failure closes it, unanswered."""

    # No layer of that name exists. Recording goes on while Redis is away; only the relay needs it.
    channel_layer_alias = "none"
    _paid_until = 0.0

    async def take(self, chunk: wire.Received) -> dict[str, Any] | None:
        """Store the chunk, and say what its acknowledgement adds. None leaves it unanswered."""
        raise NotImplementedError

    async def hello(self, hello: wire.Hello) -> None:
        raise InputError("Only a bridge says hello.")

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None, **_: Any) -> None:
        arrived = time.time()
        await self._pace(len(text_data or bytes_data or ""))
        try:
            if bytes_data is not None:
                await self._answer(bytes_data)
            elif isinstance(message := wire.parse_text(text_data or ""), wire.Hello):
                await self.hello(message)
            else:
                await self.send_json({"type": "pong", "sent": message.sent, "time": (arrived + time.time()) / 2})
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
        self._receiver = PageReceiver(self.access)
        self.in_background(relay.follow(self.access, self.send_json))

    async def take(self, chunk: wire.Received) -> dict[str, Any]:
        return {"state": await in_database(self._receiver.store, chunk)}


class BridgeSocket(ChunkSocket):
    _pairing: Pairing | None = None
    _closed = False

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        self._tasks: set[asyncio.Task[None]] = set()
        try:
            await super().__call__(scope, receive, send)
        finally:
            for task in self._tasks:
                task.cancel()

    async def connect(self) -> None:
        await self.accept()
        self._spawn(self._expect_hello)

    async def websocket_receive(self, message: Any) -> None:
        if not self._closed:
            await super().websocket_receive(message)

    async def fail(self, reason: str, code: int) -> None:
        self._closed = True
        await super().fail(reason, code)

    async def hello(self, hello: wire.Hello) -> None:
        if self._pairing:
            raise InputError("A bridge says hello once.")
        try:
            pairing = await in_database(greet, hello, (self.scope.get("client") or [""])[0])
        except InputError as error:
            await self.fail(str(error), SIGNED_OUT)
            return
        self._pairing, self._token, self._checked = pairing, hello.token, time.monotonic()
        names = {"reader": str(pairing.reader), "project": pairing.project.name}
        await self.send_json({"type": "welcome", **names, "screen": pairing.screen})

    async def take(self, chunk: wire.Received) -> dict[str, Any] | None:
        if self._pairing and time.monotonic() - self._checked > RECHECK_SECONDS:
            self._pairing, self._checked = await in_database(paired_with, self._token), time.monotonic()
        pairing = self._pairing
        if pairing is None or chunk.start > pairing.ends_at:
            await self.fail("This bridge is not paired. The reading room shows a new code.", SIGNED_OUT)
            return None
        await in_database(store_from_bridge, pairing, chunk)
        if isinstance(samples := chunk.content, Samples):
            self._spawn(lambda: relay.publish(pairing, samples))
        return {}

    def _spawn(self, work: Callable[[], Any]) -> None:
        task = asyncio.create_task(work())
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _expect_hello(self) -> None:
        await asyncio.sleep(HELLO_SECONDS)
        if self._pairing is None and not self._closed:
            await self.fail("A bridge's first message is hello.", MALFORMED)
