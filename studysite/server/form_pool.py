"""Answering remote participants' forms in other processes, so that no answer waits for anyone's browsing.

Python runs one thread at a time, and an answer gives up its turn at each of its queries.
"""

import asyncio
import logging
import multiprocessing
import os
import re
import signal
import time
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from typing import Any

from django.http import QueryDict

from studysite.asgi import wsgi_adapter
from studysite.participant.forms import StepForm
from studysite.participant.remote.admission import ARRIVE
from studysite.server import form_process

MAX_PROCESSES = 4
_TIMEOUT = 10
_MIN_SECONDS_BETWEEN_STARTS = 60
_MAX_EXAMINED_BYTES = 4096  # This holds no more fields than Django takes.
_PLAIN_FORM = re.compile(r"application/x-www-form-urlencoded(; ?charset=utf-8)?", re.I)
_log = logging.getLogger(__name__)


def may_be_arrival(environment: dict[str, Any]) -> bool:
    """Tell whether a request may be someone's arrival. Those are counted by address, in the server's own memory."""
    body = environment["wsgi.input"].getvalue()
    if not body:
        return False
    if len(body) > _MAX_EXAMINED_BYTES or not _PLAIN_FORM.fullmatch(environment.get("CONTENT_TYPE", "")):
        return True
    return StepForm(QueryDict(body)).step_name == ARRIVE


def _submit(processes: ProcessPoolExecutor, work: Callable[..., Any], *arguments: Any) -> Future[Any]:
    """Hand work to the processes. One that this starts inherits a mask, so Ctrl-C cannot reach it even as it loads."""
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        return processes.submit(work, *arguments)
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)


class FormPool:
    """The ASGI application for forms that are sent to a link.

    The first form starts a process, and more start when all are busy. While none is ready, threads do the work.
    """

    def __init__(self) -> None:
        self._processes: ProcessPoolExecutor | None = None
        self._first_call: Future[int] = Future()
        self._next_start = time.monotonic()

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        async def run(_work: object, environment: dict[str, Any], _send: object) -> None:
            for message in await self._answer(environment):
                await send(message)

        await wsgi_adapter(scope, receive, send, run, lambda *_: None)

    async def _answer(self, environment: dict[str, Any]) -> list[Any]:
        del environment["wsgi.errors"]  # It cannot be sent, and Django does not use it.
        try:
            processes = self._ready_processes()
            if processes and not may_be_arrival(environment):
                async with asyncio.timeout(_TIMEOUT):
                    return await asyncio.wrap_future(_submit(processes, form_process.answer, environment))
        except (BrokenExecutor, OSError, TimeoutError):
            self._give_up()
        # If the failed process did apply the form, it is now one that was sent twice, which is harmless.
        return await asyncio.get_running_loop().run_in_executor(None, form_process.answer, environment)

    def _ready_processes(self) -> ProcessPoolExecutor | None:
        if self._processes is None and time.monotonic() >= self._next_start:
            self._next_start = time.monotonic() + _MIN_SECONDS_BETWEEN_STARTS
            os.environ["PYTHONSAFEPATH"] = "1"  # A new process would otherwise import from the working folder.
            context = multiprocessing.get_context("spawn")
            self._processes = ProcessPoolExecutor(MAX_PROCESSES, context, form_process.prepare)
            self._first_call = _submit(self._processes, os.getpid)
        return self._processes if self._first_call.done() else None

    def _give_up(self) -> None:
        if self._processes is not None:
            _log.error("A process that answers participants has failed. The server's own takes over for a while.")
            self._processes.shutdown(wait=False)
            self._processes = None
            # One that hangs may hold the database's lock, or apply an old draft later, and Ctrl-C would wait for it.
            for process in multiprocessing.active_children():
                process.kill()
