"""The SDK against a server that fails as networks and proxies do."""

import json
import pickle
from datetime import UTC, datetime, timedelta

import pytest
import standardwebhooks
from gazemark_client import Client, GazemarkError, SignatureError, transfers, transport, verify_webhook
from tqdm import tqdm

from tests.exchange.builders import receiving

SECRET = "whsec_c2VjcmV0IG9mIHRoZSB0ZXN0cyBhbG9uZSEh"


def says(content, status=200, **headers):
    return lambda request: request.reply(status, json.dumps(content).encode(), **headers)


def breaks_off(request):
    request.reply(200, b'{"res', Content_Length=5000)


@pytest.fixture
def waits(monkeypatch):
    waited = []
    monkeypatch.setattr(transport, "time", type("Clock", (), {"sleep": waited.append}))
    return waited


@pytest.fixture
def flaky(waits):
    with receiving() as started:
        yield started


@pytest.fixture
def api(flaky):
    return transport.Transport(f"{flaky.url}/", "the-token", retries=3, timeout=30)


def test_passing_failures_are_waited_out(api, flaky, waits):
    flaky.answers = [503, breaks_off, says({}, 429, Retry_After=7), says({"fine": True})]
    assert api.get("labels/") == {"fine": True}
    assert waits[0] <= 0.5 <= waits[1] < waits[2] == 7


def test_retries_end(api, flaky):
    flaky.answers = [502] * 9
    with pytest.raises(GazemarkError, match="answered 502"):
        api.get("labels/")
    assert len(flaky.requests) == 4


def test_a_refusal_and_a_request_that_may_have_been_taken_are_not_repeated(api, flaky):
    flaky.answers = [says({"error": {"code": "invalid", "message": "No such filter."}}, 400), breaks_off]
    with pytest.raises(GazemarkError, match="No such filter") as refused:
        api.get("labels/")
    with pytest.raises(GazemarkError, match="cannot be reached"):
        api.post("exports/", repeatable=False, json={})
    assert (refused.value.status, refused.value.code, len(flaky.requests)) == (400, "invalid", 2)


def test_the_token_goes_to_no_other_host(api, flaky):
    with receiving() as other:
        pages = [{"results": [1], "next": f"{other.url}/labels/?cursor=a"}, {"results": [2], "next": None}]
        flaky.answers = [*map(says, pages), says({}, 302, Location=other.url)]
        assert list(api.pages("labels/")) == [1, 2]
        with pytest.raises(GazemarkError, match="answered 302"):
            api.get("labels/")
    assert other.connections == 0
    assert "the-token" not in repr(api)
    assert pickle.loads(pickle.dumps(api)) == api


def test_a_download_is_whole_or_absent(api, flaky, tmp_path):
    flaky.answers = [breaks_off] * 5 + [says("whole")]
    with pytest.raises(GazemarkError):
        transfers.download(api, "download/", tmp_path / "labels.csv", tqdm)
    assert list(tmp_path.iterdir()) == []
    transfers.download(api, "download/", tmp_path / "labels.csv", tqdm)
    assert [file.read_text() for file in tmp_path.iterdir()] == ['"whole"']


def test_following_goes_on_after_the_feed_has_run_dry(flaky):
    pages = [([{"sequence": 4}], 4), ([], 4), ([{"sequence": 9}], 9)]
    feed = [says({"results": results, "cursor": cursor, "more": False}) for results, cursor in pages]
    flaky.answers = [says({"results": [{"id": "p"}]}), *feed]
    changes = Client(flaky.url, "the-token").changes(follow=True, interval=0)
    assert [next(changes)["sequence"], next(changes)["sequence"]] == [4, 9]


def signed(minutes_ago=0):
    when = datetime.now(UTC) - timedelta(minutes=minutes_ago)
    signature = standardwebhooks.Webhook(SECRET).sign("msg_1", when, "{}")
    return {"Webhook-Id": "msg_1", "Webhook-Timestamp": str(int(when.timestamp())), "Webhook-Signature": signature}


def test_only_a_fresh_message_of_the_secret_is_believed():
    good = signed()
    assert verify_webhook(SECRET, good | {"Webhook-Signature": f"v1,old {good['Webhook-Signature']}"}, b"{}") == {}
    for headers in (signed(6), signed(-6), good | {"Webhook-Id": "msg_2"}, good | {"Webhook-Signature": "é"}, {}):
        with pytest.raises(SignatureError):
            verify_webhook(SECRET, headers, b"{}")
