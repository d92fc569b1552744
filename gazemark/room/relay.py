"""A bridge's fresh gaze reaches its reader's pages, for calibration and the lost-gaze warning. Nothing is stored."""

import asyncio
import contextlib
import time
from collections.abc import Awaitable, Callable
from typing import Any
from uuid import UUID

import numpy as np
from channels.layers import get_channel_layer
from redis.exceptions import RedisError

from gazemark.gaze.recording import Samples
from gazemark.gaze.replay import thinned
from gazemark.gaze.streams.codec import FARTHEST
from gazemark.platform.access import Access
from gazemark.room.models import Pairing

STALE_SECONDS = 5
RETRY_SECONDS = 2


async def publish(pairing: Pairing, samples: Samples) -> None:
    if samples.time.max() < time.time() - STALE_SECONDS:
        return
    few = thinned(samples)
    valid = (np.abs(few.points) < FARTHEST).all(axis=1)
    message = {
        "type": "gaze",
        "screen": pairing.screen,
        "tracker": pairing.tracker,
        "lost": bool(valid.mean() < 0.5),
        "samples": np.column_stack([few.time, few.points])[valid].round(5).tolist(),
    }
    with contextlib.suppress(RedisError, OSError):
        await get_channel_layer().group_send(_group(pairing.project_id, pairing.reader_id), message)


async def follow(access: Access, send: Callable[[dict[str, Any]], Awaitable[None]]) -> None:
    """Pass the reader's messages on until cancelled, outlasting an outage of Redis."""
    layer, group = get_channel_layer(), _group(access.project.pk, access.user.pk)
    while True:
        with contextlib.suppress(RedisError, OSError):
            channel = await layer.new_channel()
            try:
                await layer.group_add(group, channel)
                while True:
                    await send(await layer.receive(channel))
            finally:
                with contextlib.suppress(RedisError, OSError):
                    await layer.group_discard(group, channel)
        await asyncio.sleep(RETRY_SECONDS)


def _group(project: UUID, reader: UUID) -> str:
    return f"gaze.{project.hex}.{reader.hex}"
