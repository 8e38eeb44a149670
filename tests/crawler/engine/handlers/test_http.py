import asyncio

import pytest
from aiohttp import web

from crawler.engine import settings
from tests.support.crawls import crawl
from tests.support.sites import page


@pytest.mark.slow
def test_the_limit_on_all_requests_holds_whatever_a_host_is_allowed(serve, monkeypatch):
    monkeypatch.setattr(settings, "_MAX_REQUESTS", 2)
    under_way = set()
    crowds = []

    async def slowly(request):
        under_way.add(request.path)
        crowds.append(len(under_way))
        await asyncio.sleep(0.02)
        under_way.remove(request.path)
        return web.Response(text=page(), content_type="text/html")

    pages = {f"/{number}": slowly for number in range(8)}
    found = crawl(serve({"/": page(*pages)} | pages).url, concurrency=8)
    assert found.summary.html_pages == 9
    assert max(crowds) <= 2
