"""Letting a burst of requests into the event loop a few at a time."""

import asyncio

MAX_IN_A_TURN = 12


class Turnstile:
    """Admits MAX_IN_A_TURN callers in one turn of the loop, in the order of their coming.

    A page asks for dozens of images at once. Admitted together, they would all wait at each step for the last of them.
    In groups, the first are on their way to the site while the others are still being read.
    """

    def __init__(self) -> None:
        self._places = asyncio.Semaphore(MAX_IN_A_TURN)

    async def enter(self) -> None:
        """Return at once, or in a later turn if this one is full. A place is free again in the next turn."""
        await self._places.acquire()
        asyncio.get_running_loop().call_soon(self._places.release)
