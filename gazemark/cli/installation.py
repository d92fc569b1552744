"""For the commands that work on a data folder and its database."""

import os
from pathlib import Path

import click
from filelock import FileLock

from gazemark.platform.errors import InputError

HOST = "127.0.0.1"
DEFAULT_PORT = 8000

data_dir_option = click.option(
    "--data-dir",
    type=click.Path(file_okay=False, path_type=Path),
    envvar="GAZEMARK_DATA_DIR",
    help="Where Gazemark keeps its data. The default is the user's application data folder.",
)


def set_up_django(data_dir: Path | None) -> None:
    import django

    if data_dir:
        os.environ["GAZEMARK_DATA_DIR"] = str(data_dir.resolve())
    os.environ["DJANGO_SETTINGS_MODULE"] = "gazemark.settings"
    django.setup()


def open_installation(data_dir: Path | None) -> None:
    """Set Django up and bring the database to this version's schema."""
    set_up_django(data_dir)
    from django.conf import settings
    from django.core.management import call_command
    from django.db import DatabaseError, connection
    from django.db.migrations.executor import MigrationExecutor

    try:
        with FileLock(settings.DATA_DIR / "migrate.lock"):
            executor = MigrationExecutor(connection)
            if executor.migration_plan(executor.loader.graph.leaf_nodes()):
                call_command("migrate", verbosity=0, skip_checks=True)
    except DatabaseError as error:
        place = "DATABASE_URL" if settings.DATABASE_URL else connection.settings_dict["NAME"]
        raise InputError(f"{place}: the database cannot be opened: {error}") from error


def _address_file() -> Path:
    from django.conf import settings

    return settings.DATA_DIR / "address"


def remember_address(address: str) -> None:
    _address_file().write_text(address)


def last_address() -> str:
    """Where `gazemark up` last served this data folder."""
    return _address_file().read_text() if _address_file().exists() else f"http://{HOST}:{DEFAULT_PORT}"
