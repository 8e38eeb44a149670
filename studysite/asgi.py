"""The web application. Django runs in a bounded pool of threads, each with one lasting database connection.

Django's own ASGI handler opens a connection for every request, and 150 seats would exhaust PostgreSQL's.
"""

import asyncio
import os
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import closing
from typing import Any

from django.core.wsgi import get_wsgi_application
from hypercorn.app_wrappers import WSGIWrapper

from studysite.runtime.uploads import MAX_UPLOAD_BYTES, limit_uploads

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "studysite.settings")
_django = get_wsgi_application()
_MAX_HELD_MESSAGES = 3  # An ordinary response has no more. One that streams is sent as it is made.


def _respond(environment: dict[str, Any], start_response: Any) -> Iterator[bytes]:
    # When a connection drops in mid-request, the adapter passes on what it has. Half an answer must not be stored.
    received = environment["wsgi.input"].getbuffer().nbytes
    promised = int(environment.get("CONTENT_LENGTH") or 0)
    if received < promised:
        start_response("400 Bad Request", [])
        yield b""
        return
    with closing(_django(environment, start_response)) as response:
        yield b""  # Hypercorn sends the headers with the first chunk, and a 304 has none.
        yield from response


wsgi_adapter = WSGIWrapper(_respond, MAX_UPLOAD_BYTES)


async def _in_a_thread(scope: Any, receive: Any, send: Any) -> None:
    """Answer a request from a thread. Its messages are sent together, since each hand-over waits for Python's lock."""
    loop = asyncio.get_running_loop()
    held: deque[Any] = deque()

    async def send_held() -> None:
        while held:
            await send(held.popleft())

    def hold(_send: Any, message: Any) -> None:
        held.append(message)
        if len(held) > _MAX_HELD_MESSAGES:
            asyncio.run_coroutine_threadsafe(send_held(), loop).result()

    async def run(work: Callable[..., None], *arguments: Any) -> None:
        await loop.run_in_executor(None, work, *arguments)
        await send_held()

    await wsgi_adapter(scope, receive, send, run, hold)


application = limit_uploads(_in_a_thread)
