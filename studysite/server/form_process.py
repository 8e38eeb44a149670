"""A process of `form_pool`. Its argument is a socket, on which it answers one request after another."""

import gc
import logging
import pickle
import socket
import struct
import sys
from contextlib import suppress
from http import HTTPStatus
from importlib import import_module
from typing import Any

from django.conf import settings

from studysite.asgi import wsgi_adapter

LENGTH = struct.Struct("!I")  # It stands before each reply.
_log = logging.getLogger(__name__)


def answer(environment: dict[str, Any]) -> list[Any]:
    """Answer the request in this WSGI environment, and return the ASGI messages of the response."""
    messages: list[Any] = []
    try:
        wsgi_adapter.run_app(environment, messages.append)
    except Exception:  # Django lets some malformed headers raise, and no request may end a process.
        _log.exception("A form could not be read")
        return [{"type": "http.response.start", "status": HTTPStatus.INTERNAL_SERVER_ERROR, "headers": []}]
    return messages


def _reply(server: socket.socket, messages: list[Any]) -> None:
    reply = pickle.dumps(messages)
    server.sendall(LENGTH.pack(len(reply)) + reply)


def _serve(server: socket.socket) -> None:
    import_module(settings.GATEWAY_URLCONF)
    gc.freeze()
    with server.makefile("rb") as requests, suppress(EOFError, ConnectionError):
        _reply(server, [])  # It is ready.
        while True:
            _reply(server, answer(pickle.load(requests)))


if __name__ == "__main__":
    _serve(socket.socket(fileno=int(sys.argv[1])))
