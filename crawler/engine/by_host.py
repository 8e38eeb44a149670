"""Working through many URLs, with only so many requests to each host at once."""

import asyncio
from collections import defaultdict, deque
from collections.abc import Awaitable, Callable, Iterable
from typing import TypeVar

from crawler.web.urls import split

Item = TypeVar("Item")


async def work_by_host(
    items: Iterable[Item], url_of: Callable[[Item], str], work: Callable[[Item], Awaitable[None]], per_host: int
) -> None:
    """Await `work` for every item. Those of one host start in their order, and at most `per_host` run at once."""

    async def drain(queue: deque[Item]) -> None:
        while queue:
            await work(queue.popleft())

    queues: dict[str, deque[Item]] = defaultdict(deque)
    for item in items:
        queues[split(url_of(item)).host].append(item)
    async with asyncio.TaskGroup() as group:
        for queue in queues.values():
            for _ in range(min(per_host, len(queue))):
                group.create_task(drain(queue))
