"""Downloader middlewares such as a user might write."""

from scrapy import signals
from scrapy.exceptions import IgnoreRequest


class Preview:
    def process_request(self, request):
        request.headers["X-Preview"] = "yes"
        request.headers.setdefault("Cookie", "consent=yes")


class SkipDrafts:
    def process_request(self, request):
        if "/draft" in request.url:
            raise IgnoreRequest


class FollowMoves:
    """Copies a request, with the headers that it was sent with, to the address in the header X-Moved."""

    def process_response(self, request, response):
        if moved := response.headers.get("X-Moved"):
            return request.replace(url=moved.decode())
        return response


class Recorder:
    """Sees what an archive would need."""

    seen = []

    def process_response(self, request, response):
        self.seen.append(response)
        return response


class Listener:
    heard = []

    @classmethod
    def from_crawler(cls, crawler):
        listener = cls()
        crawler.signals.connect(listener.hear, signals.response_received)
        return listener

    def hear(self, response):
        self.heard.append(response.url)

    def process_request(self, request):
        pass


class OwnProxy:
    url = None

    def process_request(self, request):
        request.meta["proxy"] = self.url


class CannotStart:
    def __init__(self):
        raise RuntimeError("no token")

    def process_request(self, request):
        pass
