"""Images to label, and a receiver for webhooks."""

import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np

from gazemark.exchange.importing.rows import from_json
from gazemark.exchange.importing.storing import import_labels
from gazemark.platform.access import find_access
from gazemark.platform.projects import owner
from gazemark.studies.batch import import_path
from tests.studies import builders

L_SHAPE = [[1, 2, 9, 1], [1, 3, 9, 1], [1, 4, 9, 4], [2, 4, 9, 2]]


def stored_volume(project, folder):
    """16 columns, 12 rows and 4 slices, oblique, from `scans/head.nii.gz`."""
    voxels = np.stack([builders.values(level) for level in (0, 100, 200, 300)])
    import_path(project, builders.nifti(folder / "scans/head.nii.gz", voxels))
    return project.series.get(format="nifti")


def point(series, number=0, **more):
    """Each number gives another place."""
    return {"image": str(series.id), "x": 1 + number / 100, "y": 7.25, "slice": 2, "finding": "mass", **more}


def accepted(series, numbers, **more):
    rows = [point(series, number, **more) for number in numbers]
    import_labels(from_json(rows), find_access(owner(), series.project_id), accept=True)
    return list(series.annotations.order_by("sequence"))[-len(rows) :]


class Receiver(ThreadingHTTPServer):
    """Gives `answers` in turn, then 204. Each is a status, or a function that answers by itself."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Receiving)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.answers, self.requests, self.connections = [], [], 0

    def verify_request(self, *_):
        self.connections += 1
        return True


class Receiving(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.requests.append((dict(self.headers), self.rfile.read(int(self.headers["Content-Length"] or 0))))
        answer = self.server.answers.pop(0) if self.server.answers else 204
        answer(self) if callable(answer) else self.reply(answer)

    def do_GET(self):
        self.do_POST()

    def reply(self, status, body=b"", **headers):
        self.send_response(status)
        for name, value in ({"Content_Length": len(body)} | headers).items():
            self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@contextmanager
def receiving():
    with Receiver() as receiver:
        threading.Thread(target=receiver.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield receiver
        finally:
            receiver.shutdown()
