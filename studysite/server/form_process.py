"""A process of `form_pool`. Its argument is a socket, on which it answers one request after another."""

import gc
import pickle
import socket
import struct
import sys
from contextlib import suppress
from importlib import import_module
from typing import Any

from django.conf import settings

from studysite.asgi import wsgi_adapter

LENGTH = struct.Struct("!I")  # It stands before each reply.


def answer(environment: dict[str, Any]) -> list[Any]:
    """Answer the request in this WSGI environment, and return the ASGI messages of the response."""
    messages: list[Any] = []
    wsgi_adapter.run_app(environment, messages.append)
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
