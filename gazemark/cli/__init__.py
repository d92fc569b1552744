"""The `gazemark` command. A subcommand's module is imported only when it runs, so that `--help` is quick."""

from importlib import import_module
from typing import Any

import click

from gazemark.platform.errors import InputError

COMMANDS = {
    "up": ("up", "Run the whole platform on this machine."),
    "import": ("importing", "Bring studies or a recording folder into a project."),
    "sign-in": ("sign_in", "Print a one-time sign-in link."),
    "worker": ("worker", "Run one more Celery worker."),
    "label": ("label", "Turn a recording folder into labels."),
    "evaluate": ("evaluate", "Score a recording's labels against boxes or masks."),
    "transcribe": ("transcribe", "Write the words of an audio file, with their times."),
    "gaze": ("gaze", "Convert tracker files and find fixations."),
    "attention": ("attention", "Write the attention graphs of a recording folder."),
    "inspect": ("inspect", "Report the series in image files, with their geometry."),
}


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"gazemark.cli.{COMMANDS[cmd_name][0]}").command if cmd_name in COMMANDS else None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, summary) for name, (_, summary) in COMMANDS.items()])

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            raise click.ClickException(str(error)) from error
        except OSError as error:
            cause = f"{error.filename}: {error.strerror}" if error.filename else str(error)
            raise click.ClickException(cause) from error


@click.group(cls=Commands)
@click.version_option(package_name="gazemark")
def main() -> None:
    """Turn radiologists' gaze and dictation into image labels. For research; not a medical device."""
