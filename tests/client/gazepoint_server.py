"""Gazepoint Control, played back from the log of a real exchange."""

import ast
import random
import re
import socket
import threading
import time
from contextlib import contextmanager, suppress

LOG = "trackers/gazepoint_opengaze/debug_2017-04-27_17-18-43.txt"


def real_bytes(shared_data):
    """All that the tracker sent: acknowledgements, a calibration, and 312 records."""
    lines = (shared_data / LOG).read_text().splitlines()
    return "".join(ast.literal_eval(line.partition("Raw instring: ")[2]) for line in lines if "Raw instring" in line)


def send_in_pieces(connection, text, chance):
    data = text.encode()
    while data:
        size = chance.choice([1, 2, 7, 100, 700, 5000])
        connection.sendall(data[:size])
        data = data[size:]


@contextmanager
def gazepoint_control(messages):
    """Serves the texts that `messages()` yields, split at arbitrary bytes, to each client that asks for gaze."""

    def serve():
        while True:
            try:
                connection, _ = listener.accept()
            except OSError:
                return
            with connection, connection.makefile() as requests, suppress(OSError):
                connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                asked = {re.fullmatch(r'<SET ID="(\w+)" STATE="1" />\n', requests.readline())[1] for _ in range(3)}
                if asked == {"ENABLE_SEND_TIME", "ENABLE_SEND_POG_BEST", "ENABLE_SEND_DATA"}:
                    chance = random.Random(0)
                    for text in messages():
                        send_in_pieces(connection, text, chance)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=serve, daemon=True).start()
        yield listener.getsockname()[1]
        listener.shutdown(socket.SHUT_RDWR)


class LiveReplay:
    """The real records at 60 Hz, round and round, looking where a test says and stamped by a clock that is 5 s off."""

    CLOCK_ERROR = 5.0

    def __init__(self, shared_data):
        self._records = [line + "\r\n" for line in real_bytes(shared_data).split("\r\n") if line.startswith("<REC")]
        self._spot, self._chance = (0.5, 0.5), random.Random(1)
        self.true_times = {}
        """When each sample was really taken, by its x and y, which are unique."""

    def look(self, x, y):
        self._spot = (x, y)

    def __call__(self):
        chance = self._chance
        while True:
            for record in self._records:
                time.sleep(1 / 60)
                taken = time.time()
                x, y = (round(value + chance.gauss(0, 0.002), 9) for value in self._spot)
                self.true_times[x, y] = taken
                for name, value in (("TIME", taken + self.CLOCK_ERROR), ("BPOGX", x), ("BPOGY", y)):
                    record = re.sub(f' {name}="[^"]*"', f' {name}="{value:.9f}"', record)
                time.sleep(chance.choice([0, 0, 0, 0.015]))
                yield record
