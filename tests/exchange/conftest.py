import pytest

from tests.exchange.builders import stored_volume


@pytest.fixture
def series(project, tmp_path):
    return stored_volume(project, tmp_path)


@pytest.fixture
def admin(client_for):
    return client_for("admin")
