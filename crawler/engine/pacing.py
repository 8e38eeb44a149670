"""Politeness towards one host."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from email.utils import mktime_tz, parsedate_tz

LONGEST_WAIT = 3600.0


class HostClosed(Exception):
    """The host asked for a longer wait than a crawl will sit through."""


def retry_after(value: str) -> float | None:
    """Seconds to wait, from a Retry-After header that gives seconds or a date."""
    if value.strip().isdecimal():
        return float(value)
    date = parsedate_tz(value)
    return max(0.0, mktime_tz(date) - time.time()) if date else None


class Pace:
    """With a delay, one request at a time, and that long from each answer to the next request."""

    def __init__(self, delay: float) -> None:
        self.delay = delay
        self._alone = asyncio.Lock()
        self._not_before = 0.0
        self._last_answer = float("-inf")

    def pause(self, seconds: float) -> None:
        self._not_before = max(self._not_before, time.monotonic() + seconds)

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        alone = self.delay > 0
        if alone:
            await self._alone.acquire()
        try:
            while (wait := max(self._not_before, self._last_answer + self.delay) - time.monotonic()) > 0:
                if wait > LONGEST_WAIT:
                    raise HostClosed
                await asyncio.sleep(wait)
            try:
                yield
            finally:
                self._last_answer = time.monotonic()
        finally:
            if alone:
                self._alone.release()
