import contextlib
import errno
import signal
import socket
import threading
import webbrowser
from collections.abc import Iterator
from pathlib import Path

import click
from filelock import FileLock, Timeout

from gazemark.cli.installation import (
    DEFAULT_PORT,
    HOST,
    data_dir_option,
    last_address,
    open_installation,
    remember_address,
)
from gazemark.platform.errors import InputError

LARGEST_SOCKET_MESSAGE = 4 * 2**20


@click.command("up")
@click.option("--port", type=click.IntRange(0, 65535), help=f"The default is {DEFAULT_PORT}, or any free one.")
@data_dir_option
@click.option("--demo", is_flag=True, help="Add a project with a simulated reading of a head phantom.")
@click.option("--no-browser", is_flag=True, help="Do not open the sign-in link in a browser.")
def command(port: int | None, data_dir: Path | None, demo: bool, no_browser: bool) -> None:
    """Run the web server and the workers on 127.0.0.1 until Ctrl-C."""
    # A shell ignores SIGINT for its background commands, and SIGTERM would skip the clean-up.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.default_int_handler)
    open_installation(data_dir)
    import uvicorn
    from django.conf import settings

    from gazemark.cli.supervisor import Workers
    from gazemark.intake import add_demo
    from gazemark.platform.credentials import sign_in_path
    from gazemark.platform.projects import owner

    with contextlib.suppress(KeyboardInterrupt), _alone(settings.DATA_DIR), _listen(port) as listener, Workers():
        if demo:
            add_demo()
        address = f"http://{HOST}:{listener.getsockname()[1]}"
        remember_address(address)
        link = address + sign_in_path(owner())
        click.echo(f"Gazemark is at {address}, with its data in {settings.DATA_DIR}. Ctrl-C stops it.")
        click.echo(f"Sign in with this link, which works once:\n\n    {link}\n")
        if not no_browser:
            threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()
        config = uvicorn.Config(
            "gazemark.asgi:application",
            lifespan="off",
            log_config=None,
            access_log=False,
            ws_max_size=LARGEST_SOCKET_MESSAGE,
            ws_per_message_deflate=False,
            timeout_graceful_shutdown=3,
        )
        uvicorn.Server(config).run([listener])


@contextlib.contextmanager
def _alone(data_dir: Path) -> Iterator[None]:
    try:
        lock = FileLock(data_dir / "up.lock").acquire(blocking=False)
    except Timeout:
        raise InputError(f"{data_dir}: Gazemark is already running on this folder, at {last_address()}.") from None
    with lock:
        yield


def _listen(port: int | None) -> socket.socket:
    try:
        return socket.create_server((HOST, DEFAULT_PORT if port is None else port))
    except OSError as error:
        if error.errno != errno.EADDRINUSE:
            raise
        if port is None:
            return _listen(0)
        raise InputError(f"Port {port} is in use. Choose another with --port.") from error
