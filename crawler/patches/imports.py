"""Sparing a crawl the parts of its libraries that it never uses. They would be a third of its start-up.

This relies on how Scrapy, aiohttp and warcio set themselves up, which none of them promises. It is only for a process
that does nothing but crawl.
"""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from types import ModuleType
from typing import Any

from crawler import environment

# Each module, and the names that its importers take from it. They can only be called, so none may be a base class.
POSTPONED = {
    # Twisted's sockets, timers and threads. The crawl runs on asyncio alone.
    "twisted.internet.asyncioreactor": [],
    "twisted.internet.task": ["Cooperator", "LoopingCall", "deferLater"],
    "twisted.internet.threads": ["deferToThread"],
    "scrapy.resolver": ["dnscache"],
    # Scrapy's other kinds of request, response and spider, which bring in lxml and two servers.
    "scrapy.http.request.form": ["FormRequest"],
    "scrapy.http.request.rpc": ["XmlRpcRequest"],
    "scrapy.http.response.html": ["HtmlResponse"],
    "scrapy.http.response.json": ["JsonResponse"],
    "scrapy.http.response.text": ["TextResponse"],
    "scrapy.http.response.xml": ["XmlResponse"],
    "scrapy.selector": ["Selector"],
    "scrapy.spiders.crawl": ["CrawlSpider", "Rule"],
    "scrapy.spiders.feed": ["CSVFeedSpider", "XMLFeedSpider"],
    "scrapy.spiders.sitemap": ["SitemapSpider"],
    "scrapy.utils.sitemap": ["Sitemap"],  # for the sites that have one
    "scrapy.utils.versions": ["get_versions"],  # OpenSSL, imported for a line of the log
    "fsspec": ["open"],  # for warcio's own commands
}


class _StandIn(ModuleType):
    """Takes a module's place, and imports it when one of `functions` is called or anything else is read."""

    def __init__(self, name: str, functions: list[str]) -> None:
        super().__init__(name)
        for function in functions:
            setattr(self, function, self._caller_of(function))

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):  # Python itself asks a module for these as it imports from it.
            raise AttributeError(name)
        return getattr(self._real(), name)

    def withdraw(self) -> None:
        """Let later imports find the real module."""
        if sys.modules.get(self.__name__) is self:
            del sys.modules[self.__name__]

    def _real(self) -> ModuleType:
        self.withdraw()
        return import_module(self.__name__)

    def _caller_of(self, function: str) -> Callable[..., Any]:
        return lambda *arguments, **options: getattr(self._real(), function)(*arguments, **options)


@contextmanager
def unused_modules_postponed() -> Iterator[None]:
    """What is imported in this block gets each module of POSTPONED only once it uses it.

    Nothing is postponed if the user has added a middleware, which may use any part of those libraries in any way.
    """
    if environment.downloader_middlewares():
        yield
        return
    stand_ins = [_StandIn(name, functions) for name, functions in POSTPONED.items()]
    for stand_in in stand_ins:
        sys.modules.setdefault(stand_in.__name__, stand_in)
    try:
        # aiohttp makes two TLS contexts as it is imported. The dialer uses neither.
        with environment.no_trusted_roots():
            yield
    finally:
        for stand_in in stand_ins:
            stand_in.withdraw()
