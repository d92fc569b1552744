"""The product's settings, pointed at the servers that the fixtures start when a test needs them."""

import atexit
import os
import shutil
import tempfile

from tests.harness.services import free_port, postgres_url

POSTGRES_PORT, REDIS_PORT = free_port(), free_port()
os.environ["DATABASE_URL"] = postgres_url(POSTGRES_PORT)
os.environ["REDIS_URL"] = f"redis://127.0.0.1:{REDIS_PORT}/0"
os.environ["GAZEMARK_DATA_DIR"] = tempfile.mkdtemp(prefix="gazemark-tests-")
atexit.register(shutil.rmtree, os.environ["GAZEMARK_DATA_DIR"], ignore_errors=True)

from gazemark.settings import *  # noqa: E402, F403
