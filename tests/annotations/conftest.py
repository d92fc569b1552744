import pytest


@pytest.fixture
def act(api):
    def post(client, annotation, action="review", **body):
        annotation.refresh_from_db()
        return client.post(f"{api}/annotations/{annotation.id}/{action}/", {"revision": annotation.revision, **body})

    return post
