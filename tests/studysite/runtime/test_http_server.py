import asyncio
import socket
from contextlib import closing

import pytest

from studysite.runtime import http_server

pytestmark = pytest.mark.slow

REQUEST = b"GET / HTTP/1.1\r\nHost: a.org\r\nConnection: close\r\n"
START = {"type": "http.response.start", "status": 200, "headers": []}


async def greet(scope, receive, send):
    await send(START)
    await send({"type": "http.response.body", "body": b"hello"})


def answer_to(request, application=greet):
    """Return all that the server sends until it hangs up."""

    async def ask():
        listening = socket.create_server(("127.0.0.1", 0))
        async with http_server.serving(application, listening), asyncio.timeout(20):
            reader, writer = await asyncio.open_connection(*listening.getsockname())
            writer.write(request)
            with closing(writer):
                return await reader.read()

    return asyncio.run(ask())


def test_a_long_head_is_taken_but_an_endless_one_is_given_up():
    assert b"hello" in answer_to(REQUEST + b"Cookie: " + b"a" * 100_000 + b"\r\n\r\n")
    endless = (REQUEST + b"Cookie: ").ljust(http_server.MAX_HEAD_BYTES + 1, b"a")
    assert answer_to(endless).startswith(b"HTTP/1.1 400")


def test_a_connection_that_never_asks_is_closed(monkeypatch):
    monkeypatch.setattr(http_server, "_KEEP_ALIVE_SECONDS", 0.05)
    assert answer_to(b"") == b""


def test_a_response_that_breaks_off_stays_unfinished_and_is_no_fault_of_the_server(caplog):
    async def unfinished(scope, receive, send):
        await send(START)
        await send({"type": "http.response.body", "body": b"half", "more_body": True})

    assert answer_to(REQUEST + b"\r\n", unfinished).endswith(b"half\r\n")
    assert not caplog.records


def test_a_head_is_sent_though_its_body_is_still_to_come():
    async def slow(scope, receive, send):
        await send(START)
        while (await receive())["type"] != "http.disconnect":
            pass

    async def first_line():
        listening = socket.create_server(("127.0.0.1", 0))
        async with http_server.serving(slow, listening), asyncio.timeout(20):
            reader, writer = await asyncio.open_connection(*listening.getsockname())
            writer.write(REQUEST + b"\r\n")
            with closing(writer):
                return await reader.readline()

    assert asyncio.run(first_line()).startswith(b"HTTP/1.1 200")
