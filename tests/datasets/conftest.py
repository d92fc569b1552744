import pytest

from gazemark.platform.jobs import KINDS
from gazemark.platform.models import Job
from gazemark.platform.progress import no_progress
from tests.datasets.builders import Scene


def run_handlers():
    """As a worker would, but within the test's transaction, which spares emptying the database after each test."""
    for job in Job.objects.runnable().filter(kind__in=["dataset", "export"]):
        KINDS[job.kind].handler(job, no_progress)
        Job.objects.filter(pk=job.pk).update(status=Job.Status.SUCCEEDED)


@pytest.fixture
def scene(project, tmp_path, client_for, api):
    return Scene(project, tmp_path, client_for("admin"), api, run_handlers)
