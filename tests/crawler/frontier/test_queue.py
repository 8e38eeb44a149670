import asyncio
import sqlite3
from contextlib import closing

import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawler import store
from crawler.frontier.outcome import Outcome, Visit
from crawler.frontier.queue import Frontier
from crawler.markup import FoundLink
from crawler.regions import CONTENT
from crawler.spec import CrawlSpec
from tests.support.crawls import crawl
from tests.support.sites import page, redirect


@st.composite
def sites(draw):
    numbers = st.integers(0, draw(st.integers(1, 14)))
    links = draw(st.lists(st.tuples(numbers, numbers, st.booleans()), min_size=4, max_size=45))
    return links, draw(st.sets(numbers, max_size=4)), draw(st.integers(1, 6))


def links_within(limit, links, depths):
    """A redirect that lies past the limit of depth is not fetched, so nobody knows where a link to it leads."""
    named = [(f"/page/{source}", f"/page/{target}", via) for source, target, via in links]
    followed = {target for source, target, via in named if via and depths.get(source, limit) < limit}
    known = {(source, target) for source, target, via in named if not via or target in followed}
    return {(source, target) for source, target in known if source != target and {source, target} <= set(depths)}


@pytest.mark.slow
@settings(max_examples=25)
@given(sites(), st.sampled_from(["breadth", "focused"]))
def test_timing_and_concurrency_never_change_the_graph(serve, site, order):
    links, slow, limit = site

    async def respond(request):
        kind, _, number = request.path[1:].partition("/")
        if not number.isdecimal():  # robots.txt or a sitemap
            return None
        if int(number) in slow:
            await asyncio.sleep(0.03)
        if kind == "via":
            return redirect(f"/page/{number}")
        return page(*(f"/{'via' if via else 'page'}/{to}" for source, to, via in links if source == int(number)))

    url = serve(respond).url + "/page/0"
    graph = nx.DiGraph((f"/page/{source}", f"/page/{target}") for source, target, _ in links if source != target)
    graph.add_node("/page/0")
    depths = nx.single_source_shortest_path_length(graph, "/page/0", limit)
    alone, together = (crawl(url, depth=limit, concurrency=count, order=order) for count in (1, 16))
    assert alone.graph == together.graph
    assert (alone.depths, set(alone.links)) == (depths, links_within(limit, links, depths))
    assert crawl(url, max_pages=3, concurrency=1).graph == crawl(url, max_pages=3, concurrency=16).graph


@pytest.mark.slow
def test_focused_order_fetches_the_best_linked_url_next(serve):
    site = serve({"/": page("/a", "/b", "/c", "/d"), "/a": page("/d", "/e"), "/d": page("/e", "/c"), "/c": page("/e")})
    crawl(site.url, order="focused")
    assert site.paths == ["/", "/a", "/d", "/c", "/e", "/b"]


def test_nothing_is_stored_after_a_write_that_failed(tmp_path):
    spec = CrawlSpec("http://site.example/")
    store.create(tmp_path / "crawl.sqlite3", spec)
    with closing(store.connect(tmp_path / "crawl.sqlite3")) as db:
        frontier = Frontier(db, spec)
        (home,) = frontier.next_batch()
        link = FoundLink("http://site.example/a", "A", "", CONTENT)
        visit = Visit(home, Outcome(store.State.HTML, links=[link]))
        db.execute("CREATE TEMP TRIGGER fail BEFORE INSERT ON links BEGIN SELECT raise(ABORT, 'no room'); END")
        with pytest.raises(sqlite3.Error, match="no room"):
            frontier.record([visit])
        db.execute("DROP TRIGGER fail")
        with pytest.raises(sqlite3.Error, match="no room"):
            frontier.record([visit])
        assert db.execute("SELECT * FROM links").fetchall() == []
