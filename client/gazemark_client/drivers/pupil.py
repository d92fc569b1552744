"""Pupil Core, through the network API of Pupil Capture: gaze on one surface, which stands for the screen."""

from collections.abc import Iterator
from typing import Any

from gazemark_client.tracker import LOST, BridgeError, Sample, SetupError, Tracker, import_extra, now

LEAST_CONFIDENCE = 0.6
SYNC_SECONDS = 2.0
PATIENCE_MS = 3000


def samples(surface: str = "", host: str = "127.0.0.1", port: int = 50020) -> Iterator[Sample]:
    """In Capture's Surface Tracker, define a surface over the screen. With several, name it with --surface."""
    zmq, msgpack = import_extra("zmq", "pupil"), import_extra("msgpack", "pupil")
    context = zmq.Context()
    context.setsockopt(zmq.RCVTIMEO, PATIENCE_MS)
    try:
        remote, events = context.socket(zmq.REQ), context.socket(zmq.SUB)
        remote.connect(f"tcp://{host}:{port}")
        remote.send_string("SUB_PORT")
        events.connect(f"tcp://{host}:{remote.recv_string()}")
        events.subscribe(f"surfaces.{surface}")
        synced, offset, seen = -SYNC_SECONDS, 0.0, set()
        while True:
            if now() - synced >= SYNC_SECONDS:
                synced, offset = now(), _offset(remote)
            if not events.poll(500):
                continue
            event = msgpack.unpackb(events.recv_multipart()[1], strict_map_key=False)
            if surface and event["name"] != surface:
                continue
            seen.add(event["name"])
            if len(seen) > 1:
                raise SetupError(f"it tracks the surfaces {', '.join(sorted(seen))}. Name the screen with --surface.")
            for gaze in event["gaze_on_surfaces"]:
                x, y = gaze["norm_pos"]  # From the bottom-left corner.
                yield Sample(
                    gaze["timestamp"] + offset, *((x, 1 - y) if gaze["confidence"] >= LEAST_CONFIDENCE else LOST)
                )
    except zmq.ZMQError as error:
        raise BridgeError(f"nothing answers at {host}:{port}. Is Pupil Capture running?") from error
    finally:
        context.destroy(linger=0)


def _offset(remote: Any) -> float:
    """From Pupil's clock to ours, by the quickest of a few round trips."""
    trips = []
    for _ in range(5):
        sent = now()
        remote.send_string("t")
        theirs, received = float(remote.recv_string()), now()
        trips.append((received - sent, (sent + received) / 2 - theirs))
    return min(trips)[1]


TRACKER = Tracker("Pupil Core", samples, synchronised=True)
