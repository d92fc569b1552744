"""A small server for the bridge, which checks chunks with Gazemark's own parser and fails on purpose."""

import json
import sys
import threading
import time
from contextlib import contextmanager

import numpy as np
from websockets.sync.server import serve

from gazemark.room import wire

BRIDGE = [sys.executable, "-m", "gazemark_client"]


class Receiver:
    """Its clock is 5 s behind this machine's. It hangs up once before it has acknowledged chunk 1."""

    CLOCK_ERROR = -5.0

    def __init__(self):
        self.tokens, self.frames = [], {}

    def __call__(self, socket):
        hello = wire.parse_text(socket.recv())
        if hello.code != "GOOD-CODE":
            return socket.send(json.dumps({"type": "error", "reason": "This code is wrong."}))
        self.tokens.append(hello.token)
        socket.send(json.dumps({"type": "welcome", "reader": "A reader", "project": "A project", "screen": 0}))
        for message in socket:
            if isinstance(message, str):
                clock = time.time() + self.CLOCK_ERROR
                socket.send(json.dumps({"type": "pong", "sent": wire.parse_text(message).sent, "time": clock}))
                continue
            header = wire.parse_chunk(message).header
            self.frames.setdefault(header.number, []).append(message)
            if header.number == 1 and len(self.tokens) == 1:
                return None
            socket.send(json.dumps({"type": "ack", "stream": header.stream, "number": header.number}))
        return None

    @property
    def samples(self):
        chunks = [wire.parse_chunk(self.frames[number][0]).content for number in range(len(self.frames))]
        return np.concatenate([np.column_stack([chunk.time, chunk.points]) for chunk in chunks])


@contextmanager
def receiving():
    receiver = Receiver()
    with serve(receiver, "127.0.0.1", 0) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield receiver, f"--server=http://127.0.0.1:{server.socket.getsockname()[1]}/projects/1/worklist"
