"""Trying again after a failure that may pass.

Scrapy's own middleware does not wait before a retry, and tells failures apart only by their class.
"""

import asyncio

from scrapy import Request
from scrapy.http import Response

from crawler.engine.middlewares.base import Middleware
from crawler.web.errors import Failure, WebError
from crawler.web.heads import is_passing

_BACK_OFF = (0.5, 1.0, 3.0)  # the wait before each retry, in multiples of the crawl's delay
_MIN_DELAY = 0.2


class RetryMiddleware(Middleware):
    """Repeats any request but a POST up to three times. `meta["retry_times"]` counts the repeats so far."""

    async def process_response(self, request: Request, response: Response) -> Request | Response:
        """Return a retry if the status may pass and a try is left, and otherwise the response."""
        if not is_passing(response.status):
            return response
        return await self._retry(request) or response

    async def process_exception(self, request: Request, exception: Exception) -> Request | None:
        """Return a retry if the failure may pass and a try is left, and otherwise None, so that it is raised."""
        if not isinstance(exception, WebError) or not exception.is_passing:
            return None
        # A page's script may ask for what is answered only when there is news.
        if exception.kind is Failure.TIMEOUT and request.meta.get("resource"):
            return None
        return await self._retry(request)

    async def _retry(self, request: Request) -> Request | None:
        retries = request.meta.get("retry_times", 0)
        if retries >= len(_BACK_OFF) or request.method == "POST":
            return None
        await asyncio.sleep(_BACK_OFF[retries] * max(_MIN_DELAY, self.spec.delay))
        retry = request.copy()
        retry.meta["retry_times"] = retries + 1
        return retry
