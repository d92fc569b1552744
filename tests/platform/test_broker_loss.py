import tempfile
from pathlib import Path

from tests.harness import services
from tests.harness.server import Server


def test_work_asked_for_while_redis_is_away_is_done_when_it_is_back():
    port = services.free_port()
    with tempfile.TemporaryDirectory() as folder, services.postgres() as database:
        server = Server(Path(folder), {"DATABASE_URL": database, "REDIS_URL": f"redis://127.0.0.1:{port}/0"})
        try:
            with services.redis(port):
                server.start()
                project = server.new_project()
                dashboard = f"projects/{project['id']}/dashboard/"
                server.admin.post(dashboard)
                server.finished_jobs(project)
            assert server.admin.post(dashboard).json()["status"] == "queued"
            with services.redis(port):
                assert [job["status"] for job in server.finished_jobs(project, 90)] == ["succeeded"]
        finally:
            server.stop()
