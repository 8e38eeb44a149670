"""The proxy's process. `navlab serve` starts it with its listening socket, and the web server's port."""

import asyncio
import gc
import socket
import sys

from studysite.children import exit_with_parent
from studysite.database import open_database


async def _serve(listening: socket.socket, web_port: int) -> None:
    from django.conf import settings

    from studysite.certificates import Authority
    from studysite.proxy.app import Proxy
    from studysite.proxy.gate import Gate
    from studysite.proxy.listener import Listener
    from studysite.proxy.log import Log
    from studysite.proxy.upstream import Upstream

    proxy = Proxy(Gate(), Log(), Upstream({web_port, listening.getsockname()[1]}), settings.PUBLIC_URL)
    listener = Listener(proxy, Authority(), proxy.gate.is_seat)
    gc.freeze()  # A full collection would otherwise stall every seat while it walked through Django.
    gc.set_threshold(20_000)
    print("ready", flush=True)
    await listener.serve(listening)


if __name__ == "__main__":
    exit_with_parent()
    open_database()
    asyncio.run(_serve(socket.socket(fileno=int(sys.argv[1])), int(sys.argv[2])))
