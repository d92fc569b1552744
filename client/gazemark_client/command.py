"""The `gazemark-bridge` command."""

import argparse
import asyncio
import inspect
import logging
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib.metadata import entry_points, version
from typing import Any

from gazemark_client.bridge import bridge
from gazemark_client.feed import Feed
from gazemark_client.link import Link
from gazemark_client.tracker import BridgeError, Tracker

logger = logging.getLogger(__name__)


def main(arguments: Sequence[str] | None = None) -> None:
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s", datefmt="%H:%M:%S")
    trackers = installed_trackers()
    options = vars(_parser(trackers).parse_args(arguments))
    name, server, code, latency = (options.pop(key) for key in ("tracker", "server", "code", "latency_ms"))
    try:
        link = Link(server, code, name, trackers[name].simulated)
        with suppress(asyncio.CancelledError):
            asyncio.run(_until_signalled(Feed(trackers[name], options, latency / 1000), link))
    except BridgeError as error:
        sys.exit(f"Error: {error}")
    sys.exit(1 if link.outbox.waiting_samples else 0)


def installed_trackers() -> dict[str, Tracker]:
    trackers = {}
    for point in entry_points(group="gazemark.trackers"):
        try:
            trackers[point.name] = point.load()
        except Exception as error:  # Somebody's broken plugin must not stop a reading with another tracker.
            logger.warning("The driver %s could not be loaded: %s", point.name, error)
    return trackers


async def _until_signalled(feed: Feed, link: Link) -> None:
    loop, task = asyncio.get_running_loop(), asyncio.create_task(bridge(feed, link))
    for number in (signal.SIGINT, signal.SIGTERM):  # Windows has no loop.add_signal_handler.
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(task.cancel))
    await task


def _parser(trackers: dict[str, Tracker]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("gazemark-bridge", description="Send a tracker's gaze to a Gazemark reading.")
    parser.add_argument("--version", action="version", version=version("gazemark-client"))
    choices = parser.add_subparsers(dest="tracker", required=True, title="trackers")
    for name, tracker in sorted(trackers.items()):
        command = choices.add_parser(name, help=tracker.title, description=inspect.getdoc(tracker.samples))
        command.add_argument("--server", required=True, metavar="URL", help="Gazemark's address, as in your browser")
        command.add_argument("--code", required=True, help="the pairing code that the reading room shows")
        command.add_argument("--latency-ms", type=float, default=0, metavar="MS", help="the tracker's own delay")
        for option in inspect.signature(tracker.samples).parameters.values():
            command.add_argument(f"--{option.name.replace('_', '-')}", **_behaviour(option))
    return parser


def _behaviour(option: inspect.Parameter) -> dict[str, Any]:
    if option.default is option.empty:
        return {"required": True}
    if option.default is False:
        return {"action": "store_true"}
    kind = type(option.default) if isinstance(option.default, int | float) else str
    return {"type": kind, "default": option.default, "help": "default: %(default)s" if option.default else None}
