"""Gazepoint's Open Gaze API: lines of XML over TCP."""

import re
import socket
from collections.abc import Iterator

from gazemark_client.tracker import LOST, BridgeError, Sample, Tracker

SWITCHES = ("ENABLE_SEND_TIME", "ENABLE_SEND_POG_BEST", "ENABLE_SEND_DATA")
FIELD = re.compile(rb' (TIME|BPOG[XYV])="(-?\d+(?:[.,]\d+)?)"')
LONGEST_LINE = 65_536
SILENCE_SECONDS = 5


def samples(host: str = "127.0.0.1", port: int = 4242) -> Iterator[Sample]:
    """Start Gazepoint Control and calibrate there first."""
    try:
        connection = socket.create_connection((host, port), SILENCE_SECONDS)
    except (OSError, OverflowError) as error:
        raise BridgeError(f"nothing answers at {host}:{port}. Is Gazepoint Control running?") from error
    with connection, connection.makefile("rb") as lines:
        connection.sendall("".join(f'<SET ID="{switch}" STATE="1" />\r\n' for switch in SWITCHES).encode())
        while line := lines.readline(LONGEST_LINE):
            fields = {name: float(value.replace(b",", b".")) for name, value in FIELD.findall(line)}
            if line.lstrip().startswith(b"<REC") and len(fields) == 4:
                # The "best" point of gaze is the mean of the valid eyes.
                yield Sample(fields[b"TIME"], *((fields[b"BPOGX"], fields[b"BPOGY"]) if fields[b"BPOGV"] else LOST))
    raise BridgeError("Gazepoint Control closed the connection.")


TRACKER = Tracker("Gazepoint", samples)
