from datetime import timedelta

import pytest
from django.utils import timezone
from rest_framework.test import APIClient

from gazemark.platform import projects
from gazemark.platform.credentials import sign_in_path
from gazemark.platform.models import ApiToken, SignInLink


def sign_in(link):
    client = APIClient()
    return client, client.post("/api/v1/sign-in/", {"token": link.partition("#")[2]})


def with_token(client, api, **fields):
    secret = client.post(f"{api}/tokens/", {"name": "script", **fields}).json()["secret"]
    return APIClient(headers={"Authorization": f"Bearer {secret}"}), secret


def test_a_sign_in_link_works_once(project):
    link = sign_in_path(projects.owner())
    first, _ = sign_in(link)
    second, refusal = sign_in(link)
    assert first.get("/api/v1/me/").json()["username"] == "admin"
    assert "has been used" in refusal.json()["error"]["message"]
    assert second.get("/api/v1/me/").status_code == 401


def test_an_old_link_does_not_work(project):
    link = sign_in_path(projects.owner())
    SignInLink.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert sign_in(link)[1].status_code == 400


def test_nobody_has_a_password(project, client_for):
    assert not projects.owner().has_usable_password()
    assert not client_for("reader").user.has_usable_password()


def test_a_session_cannot_write_without_the_csrf_token(project, api):
    client = APIClient(enforce_csrf_checks=True)
    client.force_login(projects.owner())
    assert client.post(f"{api}/tokens/", {"name": "script"}).status_code == 403


def test_a_token_is_read_only_unless_asked_and_is_not_stored(client_for, api):
    admin = client_for("admin")
    reading, secret = with_token(admin, api)
    writing, _ = with_token(admin, api, read_only=False)
    assert reading.get(f"{api}/").json()["role"] == "read_only"
    assert reading.patch(f"{api}/", {"description": "x"}).status_code == 403
    assert writing.patch(f"{api}/", {"description": "x"}).status_code == 200
    assert secret not in str(list(ApiToken.objects.values()))


def test_a_token_reaches_only_its_project_and_makes_no_credentials(client_for, api):
    admin = client_for("admin")
    other = projects.create_project(admin.user, "Other")
    script, _ = with_token(admin, api, read_only=False)
    member = script.get(f"{api}/members/").json()["results"][-1]
    assert [row["name"] for row in script.get("/api/v1/projects/").json()["results"]] == ["Gliomas"]
    assert script.get(f"/api/v1/projects/{other.id}/members/").status_code == 404
    assert script.post(f"{api}/tokens/", {"name": "more"}).status_code == 403
    assert script.post(f"{api}/members/{member['id']}/link/").status_code == 403


@pytest.mark.parametrize("end", ["revoked", "expired", "member removed"])
def test_a_token_ends(client_for, api, end):
    reviewer = client_for("reviewer")
    script, _ = with_token(reviewer, api)
    assert script.get(f"{api}/").status_code == 200
    if end == "revoked":
        reviewer.delete(f"{api}/tokens/{ApiToken.objects.get().id}/")
    elif end == "expired":
        ApiToken.objects.update(expires_at=timezone.now())
    else:
        projects.remove_member(reviewer.user.memberships.get())
    assert script.get(f"{api}/").status_code == 401


def test_a_reader_gets_no_token_that_would_show_other_readers_labels(client_for, api):
    assert client_for("reader").post(f"{api}/tokens/", {"name": "script"}).status_code == 403
    reviewer = client_for("reviewer")
    script, _ = with_token(reviewer, api)
    projects.change_role(reviewer.user.memberships.get(), "reader")
    assert script.get(f"{api}/labels/").status_code == 404


def test_an_admin_adds_a_person_who_then_signs_in(client_for, api):
    admin = client_for("admin")
    member = admin.post(f"{api}/members/", {"username": "Reader-A", "role": "reader"}).json()
    reader, _ = sign_in(admin.post(f"{api}/members/{member['id']}/link/").json()["url"])
    assert reader.get(f"{api}/").json()["role"] == "reader"
    assert admin.post(f"{api}/members/", {"username": "reader-a", "role": "admin"}).status_code == 400


def test_an_admin_gets_no_link_that_opens_someone_elses_project(client_for, api):
    admin = client_for("admin")
    other = projects.create_project(projects.owner(), "Other")
    projects.add_member(other, "shared", "admin")
    admin.post(f"{api}/members/", {"username": "shared", "role": "reader"})
    members = {row["user"]["username"]: row["id"] for row in admin.get(f"{api}/members/").json()["results"]}
    for username in ("shared", "admin"):
        assert admin.post(f"{api}/members/{members[username]}/link/").status_code == 403


def test_the_last_admin_stays(project, api):
    client = APIClient()
    client.force_login(projects.owner())
    member = f"{api}/members/{project.memberships.get().id}/"
    assert "needs an admin" in client.delete(member).json()["error"]["message"]
    assert client.patch(member, {"role": "reader"}).status_code == 400


def test_only_the_owner_creates_projects_and_names_are_unique(client_for):
    client = APIClient()
    client.force_login(projects.owner())
    assert client.post("/api/v1/projects/", {"name": "Nodules"}).json()["role"] == "admin"
    assert client.post("/api/v1/projects/", {"name": "NODULES"}).json()["error"]["fields"] == {
        "name": ["That name is taken."]
    }
    assert client_for("admin").post("/api/v1/projects/", {"name": "Mine"}).status_code == 403
