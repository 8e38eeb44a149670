"""Answering remote participants' forms in other processes, so that no answer waits for anyone's browsing.

Python runs one thread at a time, and an answer gives up its turn at each of its queries.
"""

import asyncio
import logging
import pickle
import re
import socket
import subprocess
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.conf import settings
from django.http import QueryDict

from studysite.asgi import wsgi_adapter
from studysite.participant.forms import StepForm
from studysite.participant.remote.admission import ARRIVE
from studysite.runtime.children import child_command
from studysite.server import form_process
from studysite.server.lock import START_TIMEOUT

MAX_PROCESSES = 6
_TIMEOUT = 10
_SECONDS_BEFORE_NEXT_START = 60  # after a failure
_LONGEST_ARRIVAL_FIELD = 3 * len(f"step={ARRIVE}")  # with every letter escaped
_PLAIN_FORM = re.compile(r"application/x-www-form-urlencoded(; ?charset=utf-8)?", re.I)
_log = logging.getLogger(__name__)


def may_be_arrival(environment: dict[str, Any]) -> bool:
    """Tell whether a request may be someone's arrival. Those are counted by address, in the server's own memory."""
    body = environment["wsgi.input"].getvalue()
    if not body:
        return False
    has_too_many_fields = body.count(b"&") >= settings.DATA_UPLOAD_MAX_NUMBER_FIELDS
    if has_too_many_fields or not _PLAIN_FORM.fullmatch(environment.get("CONTENT_TYPE", "")):
        return True
    # Decoding a long answer here would hold up everyone's browsing.
    short_fields = [field for field in body.split(b"&") if len(field) <= _LONGEST_ARRIVAL_FIELD]
    return StepForm(QueryDict(b"&".join(short_fields))).step_name == ARRIVE


class _Process:
    """One process. Its methods raise OSError or EOFError if it has died or hangs."""

    async def start(self) -> None:
        """Start it, and wait until it is ready."""
        ours, theirs = socket.socketpair()
        with theirs:
            self._reader, self._writer = await asyncio.open_connection(sock=ours)
            command = child_command(form_process.__name__, theirs.fileno())
            # In a group of its own, it does not hear Ctrl-C even while it loads.
            self._child = subprocess.Popen(command, stdin=subprocess.PIPE, pass_fds=[theirs.fileno()], process_group=0)
        with self._ending_on_failure():
            async with asyncio.timeout(START_TIMEOUT):
                await self._reply()

    async def answer(self, environment: dict[str, Any]) -> list[Any]:
        """Return what `form_process.answer` does."""
        with self._ending_on_failure():
            self._writer.write(pickle.dumps(environment))
            async with asyncio.timeout(_TIMEOUT):
                return await self._reply()

    async def _reply(self) -> list[Any]:
        (length,) = form_process.LENGTH.unpack(await self._reader.readexactly(form_process.LENGTH.size))
        messages: list[Any] = pickle.loads(await self._reader.readexactly(length))
        return messages

    @contextmanager
    def _ending_on_failure(self) -> Iterator[None]:
        """One that hangs may hold the database's lock, or apply an old draft later."""
        try:
            yield
        except BaseException:
            self._child.kill()
            self._writer.close()
            threading.Thread(target=self._child.communicate, daemon=True).start()  # Else it stays as a zombie.
            raise


class FormPool:
    """The ASGI application for forms that are sent to a link.

    When no process is free, one of the server's threads takes the form, and another process starts.
    """

    def __init__(self) -> None:
        self._free: list[_Process] = []  # The last has the warmest caches.
        self._count = 0
        self._starting: asyncio.Task[None] | None = None
        self._next_start = time.monotonic()

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        async def run(_work: object, environment: dict[str, Any], _send: object) -> None:
            for message in await self._answer(environment):
                await send(message)

        await wsgi_adapter(scope, receive, send, run, lambda *_: None)

    async def _answer(self, environment: dict[str, Any]) -> list[Any]:
        del environment["wsgi.errors"]  # It cannot be sent, and Django does not use it.
        if not self._free:
            self._grow()
        elif not may_be_arrival(environment):
            process = self._free.pop()
            with self._noting_failure():
                messages = await process.answer(environment)
                self._free.append(process)
                return messages
        # If a process applied the form before it failed, the form is now one that was sent twice, which is harmless.
        return await asyncio.get_running_loop().run_in_executor(None, form_process.answer, environment)

    def _grow(self) -> None:
        is_starting = self._starting is not None and not self._starting.done()
        if not is_starting and self._count < MAX_PROCESSES and time.monotonic() >= self._next_start:
            self._starting = asyncio.create_task(self._start_one())

    async def _start_one(self) -> None:
        self._count += 1
        process = _Process()
        with self._noting_failure():
            await process.start()
            self._free.insert(0, process)

    @contextmanager
    def _noting_failure(self) -> Iterator[None]:
        try:
            yield
        except (OSError, EOFError):
            _log.error("A process that answers participants has failed. The others take over its work.")
            self._count -= 1
            self._next_start = time.monotonic() + _SECONDS_BEFORE_NEXT_START
