"""Webhooks, read by the Standard Webhooks library."""

import signal

import pytest
from standardwebhooks import Webhook
from support.loopback import Loopback, Reply
from support.product import eventually, example

from factlight import InvalidRequest, NotFound


def test_events_are_signed_tried_again_and_outlast_a_kill(product):
    status = [500]
    with Loopback(lambda _: Reply(status=status[0])) as receiver:
        server = product.serve(fetch_private_addresses=1, api_key="operator")
        own, other = server.connect("operator"), server.connect(product.run("keys", "add", "other").stdout.strip())
        hook = own.add_webhook(f"{receiver.url}/hook")
        assert other.webhooks() == []
        with pytest.raises(NotFound):
            other.remove_webhook(hook)
        other.check(**example("council-budget"))
        check = own.check(**example("council-budget"))
        own.rule(check, "false")
        eventually(lambda: own.webhooks()[0].last_failure == "it answered 500")
        assert (own.webhooks()[0].waiting, own.webhooks()[0].secret) == (3, None)
        server.process.send_signal(signal.SIGKILL)
        status[0] = 204
        own = product.serve(fetch_private_addresses=1, api_key="operator").connect("operator")
        eventually(lambda: own.webhooks()[0].waiting == 0)
        own.check(**example("miracle-cure"), private=True)
        eventually(lambda: receiver.asked[-1].json["data"]["private"])
    events = {
        one.headers["webhook-id"]: Webhook(hook.secret).verify(one.body, dict(one.headers)) for one in receiver.asked
    }
    *told, private = events.values()
    assert sorted((one["type"], one["data"]["verdict"], one["data"]["id"]) for one in told) == [
        ("check.finished", "real", check.id),
        ("ruling.changed", "fake", check.id),
        ("verdict.changed", "fake", check.id),
    ]
    assert private["data"]["verdict"] == "fake" and "title" not in private["data"]


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("http://127.0.0.1:1/", "private address"),
        ("https://desk.example/", "offline"),
        ("file://localhost/a", "only http"),
    ],
)
def test_the_address_guard_covers_webhooks(server, url, cause):
    with pytest.raises(InvalidRequest, match=cause):
        server.client.add_webhook(url)
