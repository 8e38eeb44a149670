"""The event loop of a crawl or a server: uvloop's, which costs less for each request, wherever it is available."""

import sys

if sys.platform == "win32":
    from asyncio import run
else:
    from uvloop import run

__all__ = ["run"]
