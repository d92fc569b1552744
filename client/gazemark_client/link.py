"""The bridge's one connection, outwards to the server. docs/capture.md describes the protocol."""

import asyncio
import json
import logging
import secrets
import ssl
from typing import Any
from urllib.parse import urlsplit

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import WebSocketException

from gazemark_client.clocks import ServerClock
from gazemark_client.outbox import Outbox
from gazemark_client.tracker import BridgeError, now

logger = logging.getLogger(__name__)

FIRST_PINGS, PING_SECONDS, SILENCE_SECONDS = 8, 2.0, 10.0
RETRY_SECONDS = 1.0
OUTAGES = (OSError, asyncio.TimeoutError, WebSocketException)


def socket_url(server: str) -> str:
    """From the address of any of the server's pages."""
    try:
        parts = urlsplit(server if "://" in server else f"https://{server}")
        is_usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_usable = False
    if not is_usable:
        raise BridgeError(
            f"{server} is not a web address. Give the one in your browser, as in https://gazemark.example"
        )
    return f"{parts.scheme.replace('http', 'ws')}://{parts.netloc}/ws/bridge/"


class Link:
    def __init__(self, server: str, code: str, tracker: str, simulated: bool) -> None:
        self._url = socket_url(server)
        token = secrets.token_urlsafe(32)
        self._hello = {"type": "hello", "code": code, "token": token, "tracker": tracker, "simulated": simulated}
        self.clock = ServerClock()
        self.outbox = Outbox(self.clock)
        self.is_paired = self.is_connected = False

    async def run(self) -> None:
        """Send what the outbox holds, connecting again after every outage, until cancelled or turned away."""
        while True:
            try:
                async with connect(self._url, compression=None, ping_interval=None, close_timeout=1) as socket:
                    await self._greet(socket)
                    await self._exchange(socket)
            except OUTAGES as error:
                if not self.is_paired:
                    raise BridgeError(f"Could not reach Gazemark at {self._url}: {_cause(error)}") from error
                if self.is_connected:
                    logger.warning("Lost the server. Gaze is kept until it is back; leave the bridge running.")
            self.is_connected = False
            await asyncio.sleep(RETRY_SECONDS)

    async def _greet(self, socket: ClientConnection) -> None:
        await socket.send(json.dumps(self._hello))
        welcome = await self._receive(socket)
        if not self.is_paired:
            logger.info("Paired with %s in %s.", welcome.get("reader"), welcome.get("project"))
        else:
            logger.info("The server is back.")
        self.is_paired = True
        for _ in range(FIRST_PINGS):
            await _ping(socket)
            await self._receive(socket)
        self.is_connected = True

    async def _exchange(self, socket: ClientConnection) -> None:
        self.outbox.send_again()
        sending = asyncio.create_task(self._send(socket))
        try:
            while True:
                await self._receive(socket)
        except asyncio.CancelledError:
            await socket.close()
            raise
        finally:
            sending.cancel()
            await asyncio.gather(sending, return_exceptions=True)

    async def _send(self, socket: ClientConnection) -> None:
        pinged = now()
        while True:
            if now() - pinged > PING_SECONDS:
                pinged = now()
                await _ping(socket)
            for frame in self.outbox.frames_to_send():
                await socket.send(frame)
            await asyncio.sleep(0.05)

    async def _receive(self, socket: ClientConnection) -> dict[str, Any]:
        text = await asyncio.wait_for(socket.recv(), SILENCE_SECONDS)
        received, message = now(), json.loads(text)
        if message["type"] == "pong":
            self.clock.measure(message["sent"], message["time"], received)
        elif message["type"] == "error":
            raise BridgeError(message["reason"])
        elif message["type"] in ("ack", "refused"):
            self.outbox.forget(message["number"])
            if message["type"] == "refused":
                logger.error("The server refused some gaze: %s", message["reason"])
        return message


async def _ping(socket: ClientConnection) -> None:
    await socket.send(json.dumps({"type": "ping", "sent": now()}))


def _cause(error: Exception) -> str:
    if isinstance(error, ssl.SSLCertVerificationError):
        return f"{error.verify_message}. For your institution's own authority, name its file in SSL_CERT_FILE."
    return str(error) or "no answer"
