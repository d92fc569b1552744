import json
from pathlib import Path

import click

from gazemark.cli.progress import progress_bar
from gazemark.studies.inspection import describe, inspected, summary


@click.command("inspect")
@click.argument("path", type=click.Path(path_type=Path))
@click.option("--json", "as_json", is_flag=True, help="Print a list of series with shape, spacing and affine.")
def command(path: Path, as_json: bool) -> None:
    """Report the series in PATH, a DICOM, NIfTI, PNG or JPEG file, or a folder or zip of them.

    Nothing is stored or de-identified. Files that cannot be read are named on standard error.
    """
    with progress_bar() as progress:
        found = inspected(path, progress)
    for error in found.failed:
        click.echo(f"Left out {error}", err=True)
    click.echo(json.dumps([describe(stack) for stack in found.stacks], indent=2) if as_json else summary(found.stacks))
