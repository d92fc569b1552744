from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from gazemark.cli.installation import data_dir_option, last_address, open_installation
from gazemark.cli.progress import progress_bar
from gazemark.platform.errors import InputError

if TYPE_CHECKING:
    from gazemark.platform.models import Project, User


@click.command("import")
@click.argument("path", type=click.Path(path_type=Path))
@click.option("--project", "project_name", required=True, help="Its name. It is created if there is none.")
@click.option("--reader", help="For recordings: the username of the member who read them.")
@data_dir_option
def command(path: Path, project_name: str, reader: str | None, data_dir: Path | None) -> None:
    """Bring PATH into a project: recording folders, or else the DICOM, NIfTI, pictures and zips in it."""
    path.stat()
    open_installation(data_dir)
    from gazemark.intake import recordings_under

    with _project(project_name) as project:
        person = _member(project, reader) if reader else None
        folders = recordings_under(path)
        for folder in folders:
            _import_recording(project, folder, person)
        if not folders:
            _import_studies(project, path)


@contextmanager
def _project(name: str) -> Iterator["Project"]:
    """A project that was created for a failed import does not stay."""
    from gazemark.platform import projects

    known = projects.project_named(name)
    project = known or projects.create_project(projects.owner(), name)
    try:
        yield project
    finally:
        if not known and not project.studies.exists():
            project.delete()


def _member(project: "Project", username: str) -> "User":
    membership = project.memberships.filter(user__username=username.lower()).first()
    if membership is None:
        raise InputError(f"{username} is not a member of {project}. Add them under Members first.")
    return membership.user


def _import_recording(project: "Project", folder: Path, reader: "User | None") -> None:
    from gazemark.intake import take_recording
    from gazemark.platform.projects import owner

    with progress_bar() as progress:
        reading, is_new = take_recording(project, folder, owner(), progress)
    if reader:
        project.readings.filter(pk=reading.pk).update(reader=reader)
    outcome = "is imported, and the workers of `gazemark up` label it" if is_new else "was already imported"
    click.echo(f"{folder} {outcome}: {last_address()}/projects/{project.pk}/readings/{reading.pk}")


def _import_studies(project: "Project", path: Path) -> None:
    from gazemark.studies.batch import import_path

    with progress_bar() as progress:
        report = import_path(project, path, progress)
    for problem in report.problems():
        click.echo(problem, err=True)
    click.echo(report.summary())
