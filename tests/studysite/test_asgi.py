import asyncio

import pytest

from studysite import asgi

SCOPE = {"type": "http", "method": "GET", "path": "/", "query_string": b"", "http_version": "1.1", "headers": []}


@pytest.mark.parametrize("parts", [0, 1, 2, 3, 50])
def test_a_response_arrives_whole_and_little_of_it_is_held(monkeypatch, parts):
    sent = []
    held = []

    def django(environment, start_response):
        def body():
            for number in range(parts):
                held.append(number - len(sent))
                yield b"%d," % number

        start_response("200 OK", [])
        return body()

    async def receive():
        return {"type": "http.request"}

    async def send(message):
        sent.append(message)

    monkeypatch.setattr(asgi, "_django", django)
    asyncio.run(asgi.application(SCOPE, receive, send))
    assert sent[0]["status"] == 200
    assert b"".join(message["body"] for message in sent[1:]) == b"".join(b"%d," % number for number in range(parts))
    assert not sent[-1]["more_body"]
    assert max(held, default=0) <= 3
