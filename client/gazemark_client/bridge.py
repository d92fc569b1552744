"""From the tracker to the server, until the tracker ends or the user stops it."""

import asyncio
import logging
import math
import time

from gazemark_client.feed import Feed
from gazemark_client.link import Link
from gazemark_client.tracker import now

logger = logging.getLogger(__name__)

CUT_SECONDS = 1.0
FIRST_REPORT_SECONDS, REPORT_SECONDS = 3.0, 60.0
TRACKER_PATIENCE = 12.0


async def bridge(feed: Feed, link: Link) -> None:
    # A code works once, so it is not spent before the tracker has had time to fail.
    await asyncio.to_thread(feed.has_begun.wait, TRACKER_PATIENCE)
    if feed.failure:
        raise feed.failure
    sending = asyncio.create_task(link.run())
    try:
        try:
            await _forward(feed, link, sending)
        except asyncio.CancelledError:
            logger.info("Stopping once the server has everything. Press Ctrl-C again to give up.")
        feed.stop()
        link.outbox.add(feed.take())
        while link.outbox.waiting_samples and not sending.done():
            await asyncio.sleep(0.05)
        if sending.done():
            sending.result()
    finally:
        sending.cancel()
        await asyncio.gather(sending, return_exceptions=True)
        if link.is_paired and link.outbox.waiting_samples:
            logger.error("%s samples did not reach the server.", f"{link.outbox.waiting_samples:,}")
    if feed.failure:
        raise feed.failure


async def _forward(feed: Feed, link: Link, sending: "asyncio.Task[None]") -> None:
    since, due, count, valid = now(), FIRST_REPORT_SECONDS, 0, 0
    while not (feed.has_ended or sending.done()):
        await asyncio.wait([sending], timeout=CUT_SECONDS)
        samples = feed.take()
        link.outbox.add(samples)
        count, valid = count + len(samples), valid + sum(not math.isnan(sample.x) for sample in samples)
        if now() - since > due:
            _report(link, count / (now() - since), valid / max(count, 1))
            since, due, count, valid = now(), REPORT_SECONDS, 0, 0


def _report(link: Link, rate: float, valid: float) -> None:
    state = f"{link.outbox.waiting_samples:,} samples wait for the server"
    if link.is_connected:
        offset, drift = link.clock.offset_and_drift(now())
        state = (
            f"the server's clock is {offset + now() - time.time():+.3f} s from ours, drifting {drift * 1e6:+.0f} ppm"
        )
    logger.info("%.0f samples a second, %.0f%% valid; %s.", rate, 100 * valid, state)
