"""Opening a seat, and removing every trace of it when it closes. Each block of a study gets a new profile.

A browser's process says little about its windows. On macOS it outlives them, and on Windows it may start another
process and end. So a Chromium is asked about its windows, and its process is believed only when it does not answer.
"""

import asyncio
import signal
import socket
import time
from asyncio.subprocess import Process
from contextlib import closing, suppress
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

import aiohttp

from crawler.errors import UserError
from crawler.web.browser.programs import is_firefox
from studysite.delivery.proxy.seat import chromium, firefox, following
from studysite.delivery.proxy.seat.confinement import browser_folder
from studysite.delivery.proxy.seat.devtools import DevTools
from studysite.delivery.proxy.seat.relay import start_relay
from studysite.delivery.proxy.seat.ticket import Ticket
from studysite.runtime.scratch import erase_abandoned

_START_TIMEOUT = 10
_END_TIMEOUT = 10
_POLL_SECONDS = 0.5
_CLOSED_AFTER_POLLS = 3  # One answer is too little to erase a participant's profile on.


class _Ending(Enum):
    """How one run of the browser ended."""

    NO_WINDOW = auto()
    CLOSED = auto()
    NEXT_BLOCK = auto()


class _Relay(NamedTuple):
    port: int
    is_used: asyncio.Event


def _free_port() -> int:
    """Asking Chromium for port 0 would tell every site that the browser is automated."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def _command(program: str, ticket: Ticket, profile: Path, relay_port: int, debugging_port: int) -> list[str]:
    if is_firefox(program):
        firefox.prepare(profile, ticket, relay_port)
        return [program, *firefox.seat_flags(profile)]
    chromium.prepare(profile)
    own = [f"--user-data-dir={profile}", f"--remote-debugging-port={debugging_port}", f"--app={ticket.url}"]
    return [program, *chromium.seat_flags(ticket, relay_port), *own]


async def _wait_for_process(process: Process) -> bool:
    """Wait until it ends, and return whether it ran for long enough to have shown a window."""
    began = time.monotonic()
    await process.wait()
    return time.monotonic() - began >= _START_TIMEOUT


async def _wait_for_last_window(process: Process, devtools: DevTools) -> None:
    empty_polls = 0
    while empty_polls < _CLOSED_AFTER_POLLS:
        await asyncio.sleep(_POLL_SECONDS)
        pages = await devtools.pages()
        is_only_busy = pages is None and process.returncode is None
        if pages or is_only_busy:
            empty_polls = 0
        else:
            empty_polls += 1


async def _wait_for_chromium(process: Process, devtools: DevTools) -> bool:
    """Arrange its windows and wait until they are closed. Return whether it opened any."""
    began = time.monotonic()
    last_seen_running = began
    while not (pages := await devtools.pages()):
        if process.returncode is None:
            last_seen_running = time.monotonic()
        elif process.returncode != 0 or time.monotonic() - last_seen_running > _START_TIMEOUT:
            return last_seen_running - began >= _START_TIMEOUT  # A lab's policy can close the debugging port.
        await asyncio.sleep(0.1)
    arranging = asyncio.create_task(chromium.arrange(devtools, pages[0]))
    try:
        await _wait_for_last_window(process, devtools)
    finally:
        arranging.cancel()
    return True


async def _end(process: Process) -> None:
    for stop in (process.terminate, process.kill):
        with suppress(ProcessLookupError, TimeoutError):
            stop()
            await asyncio.wait_for(process.wait(), _END_TIMEOUT)
    await asyncio.sleep(0.5)  # The browser's helpers write to the profile for a moment longer.


async def _wait_until_closed(program: str, process: Process, devtools: DevTools) -> _Ending:
    if is_firefox(program):
        has_opened = await _wait_for_process(process)
    else:
        has_opened = await _wait_for_chromium(process, devtools)
    return _Ending.CLOSED if has_opened else _Ending.NO_WINDOW


async def _wait_for_next_block(ticket: Ticket, relay: _Relay, devtools: DevTools) -> _Ending:
    # Any request to the proxy counts as proof that the seat's browser uses it, so the browser's must come first.
    await relay.is_used.wait()
    takes_orders = await devtools.pages() is not None
    await following.until_next_block(ticket, devtools if takes_orders else None)
    return _Ending.NEXT_BLOCK


async def _wait_for_ending(
    program: str, process: Process, ticket: Ticket, relay: _Relay, devtools: DevTools
) -> _Ending:
    waits = [
        asyncio.create_task(_wait_until_closed(program, process, devtools)),
        asyncio.create_task(_wait_for_next_block(ticket, relay, devtools)),
    ]
    try:
        done, _ = await asyncio.wait(waits, return_when=asyncio.FIRST_COMPLETED)
        return done.pop().result()
    finally:
        for wait in waits:
            wait.cancel()


async def _run_browser(program: str, ticket: Ticket, folder: Path, relay: _Relay) -> _Ending:
    log_file = folder / "log"
    async with aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(30)) as client:
        devtools = DevTools(client, _free_port())
        command = _command(program, ticket, folder / "profile", relay.port, devtools.port)
        relay.is_used.clear()
        with log_file.open("wb") as log:
            process = await asyncio.create_subprocess_exec(*command, stdout=log, stderr=log)
        try:
            ending = await _wait_for_ending(program, process, ticket, relay, devtools)
        finally:
            if not is_firefox(program):
                await devtools.close_browser()
            await _end(process)
    if process.returncode and ending is _Ending.NO_WINDOW:
        last_lines = log_file.read_text(errors="replace").strip().splitlines()[-2:]
        raise UserError(f"{program} could not open a window. Is there a screen? It said: {' '.join(last_lines)}")
    return ending


def _cancel_on_signals() -> None:
    seat = asyncio.current_task()
    assert seat is not None
    with suppress(NotImplementedError, AttributeError):  # Windows has neither these handlers nor SIGHUP.
        for number in (signal.SIGTERM, signal.SIGHUP):
            asyncio.get_running_loop().add_signal_handler(number, seat.cancel)


async def run_seat(program: str, ticket: Ticket) -> bool:
    """Open the ticket's seat in this browser, and wait until the participant has closed it.

    Returns False if the browser ended at once with no window seen, and raises UserError if it also failed.
    """
    _cancel_on_signals()
    erase_abandoned()
    is_used = asyncio.Event()
    with closing(await start_relay(ticket, is_used)) as server:
        relay = _Relay(server.sockets[0].getsockname()[1], is_used)
        while True:
            with browser_folder(program, "navlab-seat-") as folder:
                ending = await _run_browser(program, ticket, folder, relay)
            if ending is not _Ending.NEXT_BLOCK:
                return ending is _Ending.CLOSED
