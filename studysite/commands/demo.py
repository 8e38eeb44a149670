"""`navlab demo`: run a whole simulated study on three generated sites, and open the console."""

import secrets
import socket
import webbrowser
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Thread

from analysis.progress import Progress
from studysite.demo.building import build, open_web
from studysite.runtime.terminal import note, progress, say
from studysite.server.ports import Addresses
from studysite.server.serving import serve
from studysite.studies.accounts import link_key, open_demo_account

_USUAL_PORT = 8000


@contextmanager
def _step(label: str) -> Iterator[Progress]:
    note(f"{label}…")
    with progress("") as show:
        yield show


def _usual_port_or_any() -> int:
    try:
        with socket.create_server(("127.0.0.1", _USUAL_PORT)):
            return _USUAL_PORT
    except OSError:
        return 0


def run(options: Namespace) -> None:
    """Build whatever the demo still lacks, then serve it until the user presses Ctrl-C."""
    with progress("Starting the demo's sites"):
        web = open_web()
    build(web, _step)
    password = secrets.token_urlsafe(12)
    account = open_demo_account(password)

    def welcome(addresses: Addresses) -> None:
        link = f"{addresses.url}/console/demo?key={link_key(account.password)}"
        say(f"\nThe demo is ready, with simulated participants. Open the console:\n\n  {link}\n")
        say(f"Or sign in at {addresses.url}/console/ with the user name {account.username} and the password {password}")
        say("Press Ctrl-C to stop.")
        if not options.no_browser:
            Thread(target=webbrowser.open, args=[link], daemon=True).start()

    port = _usual_port_or_any() if options.port is None else options.port
    serve("127.0.0.1", port, None, welcome, private_hosts=web.outside_hosts)
