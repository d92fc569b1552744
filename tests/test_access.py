"""Every route and socket is walked, so a new one cannot be left open by mistake."""

import re
import uuid

import pytest
from django.urls import URLResolver, get_resolver
from rest_framework.test import APIClient
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from gazemark import asgi
from gazemark.platform import projects
from gazemark.platform.api.base import ProjectViewSet

OPEN_TO_ALL = {"healthz", "api/v1/schema/", "api/v1/docs/", "api/v1/sign-in/", "^(?!api/|static/|ws/)"}
IN_A_PROJECT = "api/v1/projects/<uuid:project_id>/"


def routes(patterns=None, prefix=""):
    for pattern in patterns or get_resolver().url_patterns:
        if not isinstance(pattern, URLResolver):
            yield prefix + str(pattern.pattern), pattern.callback
        elif pattern.url_patterns:
            yield from routes(pattern.url_patterns, prefix + str(pattern.pattern))


def example(route, project_id):
    def value(match):
        name = match["group"] or match["name"]
        numeric = match["kind"] == "int:" or re.search(r">(\\d|\[0-9\])", match[0])
        return str(project_id if name == "project_id" else 0 if numeric else uuid.uuid4())

    parameter = r"\(\?P<(?P<group>\w+)>(?:[^()]|\([^()]*\))*\)|<(?P<kind>\w+:)?(?P<name>\w+)>"
    return "/" + re.sub(r"[\^$\\]", "", re.sub(parameter, value, route))


def requests_of(view):
    return getattr(view, "actions", None) or {method: None for method in ("get", "post") if hasattr(view.cls, method)}


def test_nobody_gets_nothing_and_an_outsider_finds_nothing(project, client_for):
    outsider = client_for("admin", of=projects.create_project(projects.owner(), "Other"))
    walked = 0
    for route, view in routes():
        if route in OPEN_TO_ALL:
            continue
        for method in list(requests_of(view)):
            url = example(route, project.id)
            assert getattr(APIClient(), method)(url).status_code == 401, (method, route)
            if "project_id" in route and method in view.cls.http_method_names:
                assert getattr(outsider, method)(url).status_code == 404, (method, route)
            walked += 1
    assert walked > 30


def test_every_action_in_a_project_has_a_rule():
    for route, view in routes():
        if route.startswith(IN_A_PROJECT):
            assert issubclass(view.cls, ProjectViewSet), route
            offered = {action for method, action in view.actions.items() if method in view.cls.http_method_names}
            assert offered <= view.cls.roles.keys(), route


def close_code(url, **options):
    with connect(url, proxy=None, **options) as socket, pytest.raises(ConnectionClosed) as closed:
        list(iter(lambda: socket.recv(timeout=30), None))
    return closed.value.rcvd.code


def test_sockets_are_for_members_on_our_own_pages(server):
    project = server.new_project()
    outsider = server.new_member(server.new_project(), "admin")
    paths = [str(socket.pattern) for socket in asgi.sockets if "project_id" in str(socket.pattern)]
    assert paths
    for path in paths:
        url = f"ws://127.0.0.1:{server.port}{example(path, project['id'])}"
        assert close_code(url) == 4401
        assert close_code(url, additional_headers=outsider.cookie_header) == 4403
        with pytest.raises(InvalidStatus):
            connect(url, proxy=None, origin="http://127.0.0.1:1", additional_headers=server.admin.cookie_header)
