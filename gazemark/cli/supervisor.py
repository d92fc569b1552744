"""The worker processes of `gazemark up`."""

import logging
import subprocess
import sys
import threading
from typing import Self

from django.conf import settings
from django.db import DatabaseError, connection

from gazemark.platform.jobs import Queue
from gazemark.platform.jobs.leases import release, worker_name
from gazemark.platform.models import Job

THREADS = {Queue.DEFAULT: 2, Queue.SPEECH: 1, Queue.LIVE: 2}

logger = logging.getLogger(__name__)


class Workers:
    """A worker for each queue, restarted when it dies. Jobs are safe to interrupt, so stopping does not wait."""

    def __enter__(self) -> Self:
        if not settings.DATABASE_URL:
            # Nobody else works on this database, so whatever is running was cut short.
            release(Job.objects.all(), count_attempt=True)
        self._processes = {queue: self._start(queue) for queue in THREADS}
        self._stopped = threading.Event()
        self._watcher = threading.Thread(target=self._restart_the_dead)
        self._watcher.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopped.set()
        self._watcher.join()
        for process in self._processes.values():
            process.kill()
        for process in self._processes.values():
            self._bury(process, crashed=False)

    def _start(self, queue: Queue) -> subprocess.Popen[bytes]:
        command = [sys.executable, "-P", "-m", "gazemark", "worker", queue, f"--threads={THREADS[queue]}"]
        # A group of its own keeps the terminal's Ctrl-C for the supervisor.
        return subprocess.Popen([*command, "--supervised"], stdin=subprocess.PIPE, process_group=0)

    def _bury(self, process: subprocess.Popen[bytes], *, crashed: bool) -> None:
        process.communicate()
        try:
            release(Job.objects.filter(worker=worker_name(process.pid)), count_attempt=crashed)
        except DatabaseError:
            logger.warning("A stopped worker's jobs wait until their leases end")
        finally:
            connection.close()

    def _restart_the_dead(self) -> None:
        while not self._stopped.wait(1):
            for queue, process in self._processes.items():
                if process.poll() is not None:
                    logger.warning("The %s worker stopped with status %s; restarting it", queue, process.returncode)
                    self._bury(process, crashed=True)
                    self._processes[queue] = self._start(queue)
