"""An HTTP/2 site with a 60-image page, behind a line with 50 ms of latency. Arguments: a port and a key file."""

import asyncio
import sys
from contextlib import closing, suppress
from typing import Any

from hypercorn.asyncio import serve
from hypercorn.config import Config

from benchmarks.common import free_port

ROUND_TRIP = 0.05
IMAGE = b'<svg xmlns="http://www.w3.org/2000/svg" width="40" height="40"><!--' + b"x" * 10_000 + b"--></svg>"


async def site(scope: Any, receive: Any, send: Any) -> None:
    if scope["type"] == "http":
        is_image = scope["path"].endswith(".svg")
        page = "<!doctype html><link rel=icon href=data:,><body>" + "".join(
            f"<img src={scope['path']}/{n}.svg>" for n in range(60)
        )
        headers = [(b"content-type", b"image/svg+xml" if is_image else b"text/html")]
        await send({"type": "http.response.start", "status": 200, "headers": headers})
        await send({"type": "http.response.body", "body": IMAGE if is_image else page.encode()})


async def delay(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    chunks: asyncio.Queue[tuple[float, bytes]] = asyncio.Queue()
    loop = asyncio.get_running_loop()

    async def deliver() -> None:
        with closing(writer):
            while (item := await chunks.get())[1]:
                await asyncio.sleep(item[0] - loop.time())
                writer.write(item[1])

    delivering = asyncio.create_task(deliver())
    with suppress(OSError):
        while chunk := await reader.read(2**18):
            chunks.put_nowait((loop.time() + ROUND_TRIP / 2, chunk))
    chunks.put_nowait((0, b""))
    await delivering


async def main(port: int, key: str) -> None:
    config, inner = Config(), free_port()
    config.bind, config.certfile, config.keyfile, config.errorlog = [f"127.0.0.1:{inner}"], key, key, None
    config.keep_alive_timeout = 75

    async def carry(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        await asyncio.sleep(ROUND_TRIP)  # TCP's own handshake
        with suppress(OSError, asyncio.CancelledError):
            onward = await asyncio.open_connection("127.0.0.1", inner)
            await asyncio.gather(delay(reader, onward[1]), delay(onward[0], writer))

    await asyncio.start_server(carry, "127.0.0.1", port)
    await serve(site, config)


if __name__ == "__main__":
    asyncio.run(main(int(sys.argv[1]), sys.argv[2]))
