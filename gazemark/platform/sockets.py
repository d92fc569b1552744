"""What every WebSocket builds on: the origin check, and access that is checked for as long as it is open."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Coroutine
from types import SimpleNamespace
from typing import Any, TypeVar, cast
from urllib.parse import urlsplit

from channels.db import database_sync_to_async
from channels.generic.websocket import AsyncJsonWebsocketConsumer
from channels.sessions import SessionMiddlewareStack
from django.contrib.auth import get_user
from django.contrib.sessions.backends.db import SessionStore

from gazemark.platform.access import Access, Roles, find_access
from gazemark.platform.models import User

SIGNED_OUT = 4401
FORBIDDEN = 4403
SERVER_FAILED = 4500
RECHECK_SECONDS = 5

logger = logging.getLogger(__name__)
Result = TypeVar("Result")


async def in_database(function: Callable[..., Result], *arguments: Any) -> Result:
    """Run database code in a pool of threads. Channels' default is one thread for all sockets."""
    return await database_sync_to_async(function, thread_sensitive=False)(*arguments)


class UnknownSocket(AsyncJsonWebsocketConsumer):
    async def connect(self) -> None:
        await self.close()


def with_session(sockets: Any) -> Callable[..., Awaitable[None]]:
    """Give sockets their session, and refuse pages of other origins, whose requests carry our cookies too."""
    with_cookies = SessionMiddlewareStack(sockets)

    async def application(scope: dict[str, Any], receive: Any, send: Any) -> None:
        headers = {name: value.decode("latin-1") for name, value in scope["headers"]}
        foreign = b"origin" in headers and urlsplit(headers[b"origin"]).netloc != headers.get(b"host")
        await (UnknownSocket.as_asgi() if foreign else with_cookies)(scope, receive, send)

    return application


class Socket(AsyncJsonWebsocketConsumer):
    def in_background(self, work: Coroutine[Any, Any, None]) -> None:
        """Run `work` until the socket closes. If it fails the socket closes, so that the client connects again."""

        async def guarded() -> None:
            try:
                await work
            except Exception:
                logger.exception("A socket's background work failed")
                await self.close(SERVER_FAILED)

        task = asyncio.create_task(guarded())
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        self._tasks: set[asyncio.Task[None]] = set()
        try:
            await super().__call__(scope, receive, send)
        finally:
            for task in self._tasks:
                task.cancel()


class ProjectSocket(Socket):
    """Open to signed-in members with one of `roles`, and closed within seconds when that ends."""

    roles: Roles = frozenset()
    access: Access

    async def opened(self) -> None:
        """The socket is accepted and `access` is set."""

    async def connect(self) -> None:
        # Accepted first, since a browser sees no close code of a refused handshake.
        await self.accept()
        if await self._is_allowed():
            self.in_background(self._watch_access())
            await self.opened()

    async def websocket_receive(self, message: Any) -> None:
        if self._allowed:
            await super().websocket_receive(message)

    async def _watch_access(self) -> None:
        while self._allowed:
            await asyncio.sleep(RECHECK_SECONDS)
            await self._is_allowed()

    async def _is_allowed(self) -> bool:
        refusal = await in_database(self._refusal)
        self._allowed = refusal is None
        if refusal:
            await self.close(refusal)
        return self._allowed

    def _refusal(self) -> int | None:
        # A fresh session object, since the scope's own remembers a sign-in that has ended.
        user = get_user(cast(Any, SimpleNamespace(session=SessionStore(self.scope["session"].session_key))))
        if not isinstance(user, User):
            return SIGNED_OUT
        access = find_access(user, self.scope["url_route"]["kwargs"]["project_id"])
        if access is None or access.role not in self.roles:
            return FORBIDDEN
        self.access = access
        return None
