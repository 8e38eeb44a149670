"""Opening a seat, and removing every trace of it when it closes."""

import asyncio
import signal
import socket
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from crawler.errors import UserError
from studysite.seat import chromium, firefox
from studysite.seat.browsers import is_firefox
from studysite.seat.relay import start_relay
from studysite.seat.ticket import Ticket

_STARTS_WITHIN = 10


def _free_port() -> int:
    """Asking Chromium for port 0 would tell every site that the browser is automated."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def _command(program: str, ticket: Ticket, profile: Path, relay_port: int, debugging_port: int) -> list[str]:
    if is_firefox(program):
        firefox.prepare(profile, ticket, relay_port)
        return [program, "--new-instance", "--profile", str(profile)]
    chromium.prepare(profile)
    own = [f"--user-data-dir={profile}", f"--remote-debugging-port={debugging_port}", f"--app={ticket.url}"]
    return [program, *chromium.seat_flags(ticket, relay_port), *own]


async def run_seat(program: str, ticket: Ticket) -> None:
    """Returns when the participant has closed the browser."""
    seat = asyncio.current_task()
    assert seat is not None
    with suppress(NotImplementedError, AttributeError):
        for number in (signal.SIGTERM, signal.SIGHUP):
            asyncio.get_running_loop().add_signal_handler(number, seat.cancel)
    relay, debugging_port, began = await start_relay(ticket), _free_port(), time.monotonic()
    with tempfile.TemporaryDirectory(prefix="navlab-seat-", ignore_cleanup_errors=True) as name:
        folder = Path(name)
        command = _command(program, ticket, folder / "profile", relay.sockets[0].getsockname()[1], debugging_port)
        with (folder / "log").open("wb") as log:
            browser = await asyncio.create_subprocess_exec(*command, stdout=log, stderr=log)
        arranging = None if is_firefox(program) else asyncio.create_task(chromium.arrange(debugging_port))
        try:
            status = await browser.wait()
        finally:
            relay.close()
            if arranging:
                arranging.cancel()
            with suppress(ProcessLookupError):
                browser.terminate()
            await browser.wait()
            await asyncio.sleep(0.5)  # The browser's helpers write to the profile for a moment longer.
        if status and time.monotonic() - began < _STARTS_WITHIN:
            said = (folder / "log").read_text(errors="replace").strip().splitlines()[-2:]
            raise UserError(f"{program} could not open a window. Is there a screen? It said: {' '.join(said)}")
