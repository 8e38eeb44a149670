"""What a proxy needs from Hypercorn's HTTP/2, and an ordinary application does not.

This replaces Hypercorn's classes `H2Protocol` and `StreamBuffer`, and overrides their private methods.
"""

import asyncio
from contextlib import suppress
from typing import Any

import h2.errors
import h2.events
import h2.exceptions
import hypercorn.protocol
import priority
from hypercorn.events import RawData
from hypercorn.protocol import h2 as hypercorn_h2
from hypercorn.protocol.events import StreamClosed

from crawler.patches.h2_headers import use_compiled_headers
from crawler.turnstile import Turnstile


class _BoundedBuffer(hypercorn_h2.StreamBuffer):
    async def push(self, data: bytes) -> None:
        """Hypercorn wakes the writer even when the browser took nothing, so a slow download would fill the memory."""
        await super().push(data)
        while len(self.buffer) >= hypercorn_h2.BUFFER_HIGH_WATER:
            await self._paused.wait()
            await self._paused.clear()


class _RoundRobin:
    """Stands in for the tree of priorities, whose cost grows with the square of a page's requests."""

    def __init__(self) -> None:
        self._ready: dict[int, None] = {}  # the streams that have something to send, in their order

    def __next__(self) -> int:
        if not self._ready:
            raise priority.DeadlockError
        stream_id = next(iter(self._ready))
        # This moves it to the back of the line.
        self.block(stream_id)
        self.unblock(stream_id)
        return stream_id

    def unblock(self, stream_id: int) -> None:
        self._ready[stream_id] = None

    def block(self, stream_id: int) -> None:
        self._ready.pop(stream_id, None)

    def insert_stream(self, *args: Any, **kwargs: Any) -> None:
        """A stream counts only while it has something to send."""

    def remove_stream(self, stream_id: int) -> None:
        self.block(stream_id)

    def reprioritize(self, *args: Any, **kwargs: Any) -> None:
        """All streams are equal."""


class _Protocol(hypercorn_h2.H2Protocol):
    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        self.priority = _RoundRobin()  # type: ignore[assignment]
        use_compiled_headers(self.connection, self.config.h2_max_header_list_size)
        self._turnstile = Turnstile()
        self._unsent = bytearray()
        self._sending: asyncio.Task[None] | None = None

    async def _flush(self) -> None:
        """Small frames leave together, once in each turn of the loop. Hypercorn would write three times a response."""
        self._unsent += self.connection.data_to_send()
        if len(self._unsent) >= hypercorn_h2.BUFFER_HIGH_WATER:
            await self._write()
        elif self._unsent and (self._sending is None or self._sending.done()):
            self._sending = asyncio.create_task(self._write())

    async def _write(self) -> None:
        while self._unsent:
            data = bytes(self._unsent)
            self._unsent = bytearray()
            await self.send(RawData(data))

    async def _send_data(self, stream_id: int) -> None:
        """A stream that has ended can still be unblocked, since `_RoundRobin` keeps no list of those that exist."""
        if stream_id in self.stream_buffers:
            await super()._send_data(stream_id)
        else:
            self.priority.block(stream_id)

    async def stream_send(self, event: Any) -> None:
        """A response that breaks off must reset its stream, or the browser waits for the rest for ever."""
        buffer = self.stream_buffers.get(event.stream_id)
        if isinstance(event, StreamClosed) and buffer and not buffer.complete:
            with suppress(h2.exceptions.ProtocolError):
                self.connection.reset_stream(event.stream_id, h2.errors.ErrorCodes.INTERNAL_ERROR)
            await buffer.close()
            await self._flush()
        await super().stream_send(event)

    async def _handle_events(self, events: list[h2.events.Event]) -> None:
        """A site may answer before an upload ends. The rest of the upload must not bring the connection down."""
        for event in events:
            if isinstance(event, h2.events.RequestReceived):
                await self._turnstile.enter()
            if isinstance(event, h2.events.DataReceived) and event.stream_id not in self.streams:
                self.connection.acknowledge_received_data(event.flow_controlled_length, event.stream_id)
            else:
                await super()._handle_events([event])
        await self._flush()


def install() -> None:
    """Make every HTTP/2 connection that Hypercorn serves from now on, in this process, use these classes."""
    hypercorn_h2.StreamBuffer = _BoundedBuffer  # type: ignore[misc]
    hypercorn.protocol.H2Protocol = _Protocol  # type: ignore[misc, assignment]
