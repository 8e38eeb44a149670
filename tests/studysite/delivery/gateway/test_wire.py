import asyncio
from types import SimpleNamespace

import pytest

from studysite.delivery.gateway import wire
from studysite.delivery.gateway.limits import Meter

CHUNK = b"x" * 40


@pytest.fixture(autouse=True)
def untranslated_heads(monkeypatch):
    monkeypatch.setattr(wire, "response_head", lambda passage, status, headers: (status, headers))


def carry(application, meter, incoming=None):
    """Return the messages that the browser is sent."""
    passage = SimpleNamespace(meter=meter, is_for_site=True)
    sent = []

    async def receive():
        return incoming

    async def send(message):
        sent.append(message)

    asyncio.run(wire.Wire(passage, receive, send).carry(application, {}))
    return sent


async def download(scope, receive, send):
    await send({"type": "http.response.start", "status": 200, "headers": []})
    for _ in range(5):
        await send({"type": "http.response.body", "body": CHUNK, "more_body": True})


def chunks_received(meter, message):
    """Return how often an application gets this message before the browser seems to hang up."""
    received = []

    async def application(scope, receive, send):
        while len(received) < 10 and await receive() == message:
            received.append(message)

    carry(application, meter, message)
    return len(received)


def test_a_download_breaks_off_where_the_participants_bytes_end():
    assert len(carry(download, Meter())[1:]) == 5
    assert len(carry(download, Meter(bytes_left=100))[1:]) == 2


def test_an_upload_that_gave_no_length_breaks_off_at_the_limit(monkeypatch):
    monkeypatch.setattr(wire, "MAX_BODY_BYTES", 100)
    assert chunks_received(Meter(), {"type": "http.request", "body": CHUNK, "more_body": True}) == 2


def test_a_websocket_closes_where_the_participants_bytes_end():
    assert chunks_received(Meter(bytes_left=100), {"type": "websocket.receive", "bytes": CHUNK}) == 2


def test_a_status_that_http_does_not_have_becomes_a_failure_that_it_has():
    async def denied(scope, receive, send):
        await send({"type": "http.response.start", "status": 999, "headers": []})

    assert carry(denied, Meter())[0]["status"] == 599


def test_an_answer_that_has_no_body_promises_none():
    async def unchanged(scope, receive, send):
        headers = [(b"etag", b"a"), (b"content-length", b"1234")]
        await send({"type": "http.response.start", "status": 304, "headers": headers})

    assert carry(unchanged, Meter())[0]["headers"] == [(b"etag", b"a")]
