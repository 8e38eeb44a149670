"""Three things that a proxy needs from Hypercorn 0.18's HTTP/2, and that an ordinary application never meets."""

from contextlib import suppress
from typing import Any

import h2.errors
import h2.events
import h2.exceptions
import hypercorn.protocol
from hypercorn.protocol import h2 as upstream
from hypercorn.protocol.events import StreamClosed


class _BoundedBuffer(upstream.StreamBuffer):
    async def push(self, data: bytes) -> None:
        """Hypercorn wakes the writer even when the browser took nothing, so a slow download would fill the memory."""
        await super().push(data)
        while len(self.buffer) >= upstream.BUFFER_HIGH_WATER:
            await self._paused.wait()
            await self._paused.clear()


class _Protocol(upstream.H2Protocol):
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
            if isinstance(event, h2.events.DataReceived) and event.stream_id not in self.streams:
                self.connection.acknowledge_received_data(event.flow_controlled_length, event.stream_id)
            else:
                await super()._handle_events([event])
        await self._flush()


def install() -> None:
    upstream.StreamBuffer = _BoundedBuffer  # type: ignore[misc]
    hypercorn.protocol.H2Protocol = _Protocol  # type: ignore[misc]
