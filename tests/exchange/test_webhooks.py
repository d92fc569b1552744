import json
from datetime import timedelta

import pytest
import standardwebhooks
from django.utils import timezone
from gazemark_client import SignatureError, verify_webhook

from gazemark.exchange.jobs import start_deliveries
from gazemark.exchange.models import Webhook
from gazemark.exchange.webhooks import delivery
from tests.annotations.builders import review
from tests.exchange.builders import accepted, receiving


@pytest.fixture
def receiver(settings):
    with receiving() as started:
        settings.WEBHOOK_HOSTS = [started.url]
        yield started


@pytest.fixture
def hook(run_jobs, api, admin, receiver):
    return admin.post(f"{api}/webhooks/", {"url": f"{receiver.url}/labels"}).json()


@pytest.fixture
def turn(run_jobs, api, admin, hook):
    """A round of a worker, and the webhook's state after it. With `later`, any wait has passed."""

    def take(later=False):
        if later:
            Webhook.objects.update(retry_at=timezone.now() - timedelta(minutes=1))
        start_deliveries()
        run_jobs()
        return admin.get(f"{api}/webhooks/{hook['id']}/").json()

    return take


def changes_in(requests):
    return [change for _, body in requests for change in json.loads(body)["data"]["changes"]]


def test_the_feed_arrives_in_order_and_the_reference_library_accepts_it(hook, series, receiver, turn, api, admin):
    labels = accepted(series, range(230))
    state = turn()
    assert (state["behind"], len(receiver.requests), "secret" in state) == (0, 3, False)
    assert changes_in(receiver.requests) == admin.get(f"{api}/changes/?limit=1000").json()["results"]
    review(labels[0], status="rejected")
    turn(), turn()
    assert [change["type"] for change in changes_in(receiver.requests[3:])] == ["retracted"]
    for headers, body in receiver.requests:
        message = verify_webhook(hook["secret"], headers, body)
        assert message == standardwebhooks.Webhook(hook["secret"]).verify(body, headers)
    with pytest.raises(SignatureError):
        verify_webhook(hook["secret"], headers, body.replace(b"retracted", b"accepted"))


def test_a_failure_is_repeated_unchanged_and_holds_back_what_follows(hook, series, receiver, turn):
    [label] = accepted(series, [0])
    receiver.answers = [500, lambda request: request.connection.close()]
    state = turn()
    assert (state["failures"], state["behind"], state["last_failure"]) == (1, 1, "The receiver answered 500.")
    review(label, status="rejected")
    Webhook.objects.update(retry_at=timezone.now() + timedelta(hours=1))
    assert turn()["failures"] == 1
    assert turn(later=True)["last_failure"] == "The receiver broke off the connection."
    state = turn(later=True)
    assert (state["failures"], state["behind"], state["retry_at"]) == (0, 0, None)
    assert len({(headers["webhook-id"], body) for headers, body in receiver.requests[:3]}) == 1
    assert [change["type"] for change in changes_in(receiver.requests[2:])] == ["accepted", "retracted"]


def test_waits_double_up_to_an_hour():
    for failures, longest in [(1, 5), (2, 10), (5, 80), (11, 3600), (10**6, 3600)]:
        assert 0.8 * longest <= delivery.wait_after(failures).total_seconds() <= longest


def test_a_silent_receiver_is_given_up_on(hook, series, receiver, turn, monkeypatch):
    monkeypatch.setattr(delivery, "TIMEOUT_SECONDS", 0.2)
    accepted(series, [0])
    receiver.answers = [lambda request: request.rfile.read()]
    assert "did not answer" in turn()["last_failure"]


def test_a_redirect_is_not_followed(hook, series, receiver, turn):
    accepted(series, [0])
    with receiving() as elsewhere:
        receiver.answers = [lambda request: request.reply(307, Location=elsewhere.url)]
        assert "Redirects are not followed" in turn()["last_failure"]
    assert elsewhere.connections == 0


def test_a_host_taken_off_the_list_is_not_called(hook, series, receiver, turn, settings):
    accepted(series, [0])
    settings.WEBHOOK_HOSTS = []
    assert "is not allowed" in turn()["last_failure"]
    assert receiver.connections == 0


def test_only_listed_hosts_can_be_chosen(api, admin, client_for, settings):
    def create(url, client=admin):
        return client.post(f"{api}/webhooks/", {"url": url}).status_code

    with receiving() as listed, receiving() as other:
        host, other_host = (one.url.removeprefix("http://") for one in (listed, other))
        assert create(listed.url) == 400, "None is allowed by default"
        settings.WEBHOOK_HOSTS = [listed.url]
        for url in (other.url, f"https://{host}", host, f"http://{host}@{other_host}/", f"http://me:pw@{host}/", "["):
            assert create(url) == 400, url
        assert (create(listed.url, client_for("reviewer")), create(f"HTTP://{host}/in?a=1")) == (403, 201)
        settings.WEBHOOK_HOSTS = [host]
        assert admin.get(f"{api}/webhooks/hosts/").json() == {"allowed": [f"https://{host}"]}
    assert listed.connections == other.connections == 0


def test_pausing_resuming_and_pings(hook, series, receiver, turn, api, admin):
    route = f"{api}/webhooks/{hook['id']}"
    admin.post(f"{route}/send/")
    assert turn()["delivered_at"]
    assert [json.loads(body)["type"] for _, body in receiver.requests] == ["ping"]
    admin.post(f"{route}/pause/")
    accepted(series, [0])
    assert (turn()["behind"], len(receiver.requests)) == (1, 1)
    receiver.answers = [410]
    admin.post(f"{route}/send/")
    assert not turn()["active"]
    admin.post(f"{route}/send/")
    assert turn()["behind"] == 0
    later = [admin.post(f"{api}/webhooks/", {"url": receiver.url, "from_start": all_}) for all_ in (False, True)]
    assert [one.json()["behind"] for one in later] == [0, 1]
