import os
import sys
import threading
import warnings
from pathlib import Path

import click
from celery.exceptions import SecurityWarning

from gazemark.cli.installation import data_dir_option, set_up_django


def _exit_at_end_of_input() -> None:
    while os.read(sys.stdin.fileno(), 1):
        pass
    os._exit(0)


@click.command("worker")
@click.argument("queue", type=click.Choice(["default", "speech", "live"]))
@click.option("--threads", type=click.IntRange(1), default=1, show_default=True, help="Jobs at once.")
@click.option("--supervised", is_flag=True, hidden=True)
@data_dir_option
def command(queue: str, threads: int, supervised: bool, data_dir: Path | None) -> None:
    """Run a Celery worker for QUEUE. `gazemark up` starts its own."""
    if supervised:
        if hasattr(os, "nice"):
            # The web server shares these cores, and Whisper must not delay its answers to live readers.
            os.nice(10)
        # The supervisor's end of the pipe closes however it dies, kill -9 included.
        threading.Thread(target=_exit_at_end_of_input, daemon=True).start()
    set_up_django(data_dir)
    from gazemark.celery import app

    # Threads, not forks: they work on Windows, and share one warm model.
    pool = ["--pool=threads", f"--concurrency={threads}"]
    quiet = ["--without-gossip", "--without-mingle", "--without-heartbeat", "--loglevel=WARNING"]
    # Its warning about root is meant for pickled messages; these are JSON.
    warnings.simplefilter("ignore", SecurityWarning)
    app.start(["--quiet", "worker", f"--queues={queue}", f"--hostname={queue}-{os.getpid()}@%h", *pool, *quiet])
