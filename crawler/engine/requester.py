"""Single requests through Scrapy's downloader and its middlewares, with their failures put in a crawl's terms."""

from typing import Any, NamedTuple

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import DownloadCancelledError, IgnoreRequest
from scrapy.http import Response

from crawler.cookies import Jar
from crawler.spec import CrawlSpec
from crawler.store import State
from crawler.web.errors import Failure, WebError

PRIVATE_ADDRESS = "a private address that was not named with --domain"


class Unfetched(IgnoreRequest):
    """A URL gave no response. The crawl stores it with this state and reason."""

    def __init__(self, state: State, reason: str) -> None:
        super().__init__(reason)
        self.state = state
        self.reason = reason


class Answer(NamedTuple):
    """A response, and the cookies that the visitor holds after it."""

    response: Response
    jar: Jar


class Requester:
    """The spider's way into Scrapy's downloader."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._spec: CrawlSpec = crawler.settings["NAVLAB_SPEC"]
        self._has_users_middlewares: bool = crawler.settings["NAVLAB_HAS_USERS_MIDDLEWARES"]

    async def get(self, url: str, jar: Jar, first_bytes: int | None = None, obey_robots: bool = True) -> Answer:
        """Fetch one URL with these cookies, following no redirect. Raises Unfetched.

        Only a page's body is read, unless `first_bytes` asks for that much of any kind of body.
        """
        meta = {"dont_obey_robotstxt": not obey_robots, "first_bytes": first_bytes, "jar": jar}
        response = await self.send(url, meta)
        return Answer(response, response.meta.get("jar", jar))

    async def send(self, url: str, meta: dict[str, Any], **options: Any) -> Response:
        """Send any request, following no redirect. `options` are those of Scrapy's Request. Raises Unfetched."""
        request = Request(url, meta={"verbatim_url": True, **meta}, **options)
        try:
            return await self._download(request)
        except Unfetched:
            raise
        except IgnoreRequest:
            raise Unfetched(State.EXCLUDED, "left out by a downloader middleware") from None
        except DownloadCancelledError:
            raise Unfetched(State.OVERSIZE, f"larger than {self._spec.max_megabytes:g} MB") from None
        except WebError as error:
            raise self._unfetched(error) from None

    async def _download(self, request: Request) -> Response:
        """Pass a request through the middlewares to its handler, and likewise any that they put in its place.

        Scrapy's engine does that too, but adds queues and signals, which cost CPU for each request. Only a user's
        middleware may depend on those.
        """
        engine = self._crawler.engine
        assert engine is not None
        if self._has_users_middlewares:
            return await engine.download_async(request)
        middlewares = engine.downloader.middleware
        handlers = engine.downloader.handlers
        while True:
            result = await middlewares.download_async(handlers.download_request_async, request)
            if isinstance(result, Response):
                result.request = request
                return result
            request = result

    def _unfetched(self, error: WebError) -> Unfetched:
        if error.kind is Failure.PRIVATE:
            return Unfetched(State.FAILED, PRIVATE_ADDRESS)
        if error.kind is Failure.TIMEOUT:
            return Unfetched(State.OVERSIZE, f"slower than {self._spec.timeout:g} s")
        return Unfetched(State.FAILED, error.reason)
