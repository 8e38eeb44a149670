"""HTTP/2 to the sites that speak it. Over HTTP/1.1, each of a page's images would wait for a handshake of its own."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, cast

from h2 import events
from h2.config import H2Configuration
from h2.connection import H2Connection
from h2.errors import ErrorCodes
from h2.exceptions import ProtocolError
from h2.settings import SettingCodes
from hpack import Encoder

RawHeaders = list[tuple[bytes, bytes]]
_STREAM_WINDOW = 2**20  # the most that one response can hold in memory
_CONNECTION_WINDOW = 2**24
_MOST_STREAMS = 100
_IDLE_SECONDS = 45
_FOR_A_STREAM = (events.ResponseReceived, events.DataReceived, events.StreamEnded, events.StreamReset)


class Unanswered(ConnectionError):
    """The response never began, so the request may be made again in another way."""


class PlainEncoder(Encoder):
    def encode(self, headers: Any, huffman: bool = True) -> bytes:
        """Huffman coding in Python takes longer than sending the bytes that it would save."""
        return super().encode(headers, huffman=False)


class _Graceful(H2Connection):
    def _receive_goaway_frame(self, frame: Any) -> Any:
        """h2 would close at once, and lose the responses that the site has promised to finish."""
        event = events.ConnectionTerminated()
        event.last_stream_id = frame.last_stream_id
        return [], [event]


class Stream:
    def __init__(self, consumed: Callable[[int], None]) -> None:
        self.arrivals: asyncio.Queue[events.Event | None] = asyncio.Queue()
        self._consumed = consumed

    async def _next(self, patience: float | None) -> events.Event | None:
        async with asyncio.timeout(patience):
            return await self.arrivals.get()

    async def head(self, patience: float | None) -> RawHeaders:
        event = await self._next(patience)
        if not isinstance(event, events.ResponseReceived):
            raise Unanswered
        return cast(RawHeaders, event.headers)

    async def body(self, patience: float | None) -> AsyncIterator[bytes]:
        while isinstance(event := await self._next(patience), events.DataReceived):
            if event.data:
                yield event.data
            self._consumed(event.flow_controlled_length)
        if not isinstance(event, events.StreamEnded):
            raise ConnectionResetError


class Connection(asyncio.Protocol):
    def __init__(self) -> None:
        lenient = H2Configuration(validate_inbound_headers=False, normalize_inbound_headers=False)
        self._h2, self._streams = _Graceful(lenient), dict[int, Stream]()
        self._h2.encoder = PlainEncoder()
        self._idle: asyncio.TimerHandle | None = None
        self._flushing: asyncio.Handle | None = None
        self.is_open = self.is_understood = False

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self.is_open = self.is_understood = transport.get_extra_info("ssl_object").selected_alpn_protocol() == "h2"
        if self.is_open:
            self._h2.initiate_connection()
            self._h2.update_settings({SettingCodes.INITIAL_WINDOW_SIZE: _STREAM_WINDOW, SettingCodes.ENABLE_PUSH: 0})
            self._h2.increment_flow_control_window(_CONNECTION_WINDOW)
        self._flush()

    def connection_lost(self, error: Exception | None) -> None:
        self._retire(after=0)

    def _retire(self, after: int) -> None:
        self.is_open = False
        for number, stream in self._streams.items():
            if number > after:
                stream.arrivals.put_nowait(None)

    def _flush(self) -> None:
        """Once for each turn of the loop, so that a page's requests leave together."""
        self._flushing = self._flushing or asyncio.get_running_loop().call_soon(self._write)

    def _write(self) -> None:
        self._flushing = None
        if not self._transport.is_closing() and (data := self._h2.data_to_send()):
            self._transport.write(data)
        if self._idle:
            self._idle.cancel()
        if not self._streams:
            self._idle = asyncio.get_running_loop().call_later(_IDLE_SECONDS * self.is_open, self.close)

    def close(self) -> None:
        self.is_open = False
        self._transport.abort()

    def data_received(self, data: bytes) -> None:
        try:
            arrived = self._h2.receive_data(data)
        except ProtocolError:
            self.is_understood = False
            return self.close()
        for event in arrived:
            if isinstance(event, events.ConnectionTerminated):
                self._retire(after=event.last_stream_id or 0)
            elif isinstance(event, _FOR_A_STREAM) and (stream := self._streams.get(event.stream_id)):
                stream.arrivals.put_nowait(event)
        # Only each stream's own window holds the site back, so that one slow reader stalls nobody else.
        if (lacking := _CONNECTION_WINDOW - self._h2.inbound_flow_control_window) > _CONNECTION_WINDOW // 2:
            self._h2.increment_flow_control_window(lacking)
        self._flush()

    @contextmanager
    def request(self, headers: RawHeaders) -> Iterator[Stream]:
        if not self.is_open or len(self._streams) >= _MOST_STREAMS:
            raise Unanswered
        try:
            number = self._h2.get_next_available_stream_id()
            self._h2.send_headers(number, headers, end_stream=True)
        except ProtocolError as error:
            self.is_open = False
            self._flush()
            raise Unanswered from error
        unreported = 0

        def consumed(size: int) -> None:
            nonlocal unreported
            if (unreported := unreported + size) > _STREAM_WINDOW // 4:
                with suppress(ProtocolError, KeyError):  # The stream has ended.
                    self._h2.increment_flow_control_window(unreported, number)
                unreported = 0
                self._flush()

        self._streams[number] = Stream(consumed)
        self._flush()
        try:
            yield self._streams[number]
        except TimeoutError:
            self.is_open = False  # The line itself may be dead.
            raise
        finally:
            del self._streams[number]
            with suppress(ProtocolError, KeyError):
                self._h2.reset_stream(number, ErrorCodes.CANCEL)
            self._flush()
