from pathlib import Path

import click

from gazemark.cli.installation import data_dir_option, last_address, open_installation
from gazemark.platform.errors import InputError


@click.command("sign-in")
@click.argument("username", required=False)
@click.option("--url", help="The address at which people reach the server. The default is that of the last `up`.")
@data_dir_option
def command(username: str | None, url: str | None, data_dir: Path | None) -> None:
    """Print a one-time sign-in link for USERNAME, or for the installation's owner."""
    open_installation(data_dir)
    from gazemark.platform.credentials import sign_in_path
    from gazemark.platform.models import User
    from gazemark.platform.projects import owner

    user = User.objects.filter(username=username.lower()).first() if username else owner()
    if user is None:
        raise InputError(f"There is no account named {username}. A project's admin adds people under Members.")
    click.echo((url or last_address()).rstrip("/") + sign_in_path(user))
