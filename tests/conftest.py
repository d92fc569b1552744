import itertools
import os
from pathlib import Path

import pytest
from django.conf import settings
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings
from rest_framework.test import APIClient

from gazemark.platform import projects
from gazemark.platform.jobs import Queue
from gazemark.platform.jobs.running import work_through
from gazemark.platform.models import Job
from tests.harness import services
from tests.harness.server import running_server

hypothesis_settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=50,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
hypothesis_settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared_data():
    folder = Path(os.environ.get("GAZEMARK_TEST_DATA", Path(__file__).parents[2] / "shared/data")).resolve()
    if not folder.is_dir():
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop(f"No test data at {folder}; set GAZEMARK_TEST_DATA.")
    return folder


@pytest.fixture(scope="session")
def django_db_modify_db_settings():
    """pytest-django asks for this before it creates the database, so the servers start here."""
    with services.postgres(settings.POSTGRES_PORT), services.redis(settings.REDIS_PORT):
        yield


@pytest.fixture(autouse=True)
def _own_file_storage(settings, tmp_path_factory):
    settings.MEDIA_ROOT = tmp_path_factory.mktemp("files")


@pytest.fixture
def project(db):
    return projects.create_project(projects.owner(), "Gliomas")


@pytest.fixture
def client_for(project):
    """`client_for("reviewer")` signs a new member in. The client has `.user`."""
    numbers = itertools.count(1)

    def sign_in(role, of=project):
        client = APIClient()
        client.user = projects.add_member(of, f"{role}-{next(numbers)}", role).user
        client.force_login(client.user)
        return client

    return sign_in


@pytest.fixture
def api(project):
    return f"/api/v1/projects/{project.id}"


@pytest.fixture
def run_jobs(transactional_db):
    """Run all waiting jobs in this process, as a worker would."""

    def run():
        while Job.objects.runnable().exists():
            for queue in Queue:
                work_through(queue)

    return run


@pytest.fixture(scope="session")
def server():
    """One `gazemark up` on PostgreSQL and Redis for the whole run. Give each test a project of its own."""
    with running_server() as running:
        yield running
