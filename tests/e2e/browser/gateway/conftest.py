"""What only the gateway has to get right in a browser. One server and one site serve all of these tests."""

from contextlib import ExitStack
from types import SimpleNamespace

import pytest

from tests.e2e.browser.firefox import firefox, join_in_firefox
from tests.e2e.browser.framed import join
from tests.e2e.browser.gateway.pages import (
    DOT,
    SCRIPT,
    sending_pages,
    site_pages,
    treated_study,
    ways_to,
)
from tests.e2e.browser.test_faithful import echo, featured_pages
from tests.support.commands import Navlab
from tests.support.remote import allow
from tests.support.sites import Site, page, redirect, reply, trust_sites
from tests.support.studies import study_source


@pytest.fixture(scope="package")
def world(tmp_path_factory):
    """A running study of `site` and `shop`. They load resources from `cdn`, and link to `outside`."""
    folder = tmp_path_factory.mktemp("gateway")
    with ExitStack() as stack:
        site, shop, cdn, outside = (stack.enter_context(Site({}, https=True)) for _ in range(4))
        features, far = featured_pages(shop.url, folder)
        pages = features | {"/features": features["/"]} | site_pages(site.url, shop.url, cdn.url, outside.url)
        pages |= ways_to(site.url, "to-site") | ways_to(shop.url, "to-shop") | ways_to(outside.url, "to-outside")
        pages |= sending_pages()
        pages["/cookie"] = lambda request: request.headers.get("Cookie", "none")
        site.pages = lambda request: pages.get(request.path, page(title=request.path))
        shop.pages = lambda request: (far | {"/cookie": pages["/cookie"]}).get(request.path, page(title=request.path))
        shared = {"Access_Control_Allow_Origin": "*", "Set_Cookie": "tracker=1"}
        cdn.pages = {
            "/old.css": redirect("/v2/site.css"),
            "/v2/site.css": reply(body="@import 'more.css';", kind="text/css"),
            "/v2/more.css": reply(body="body { margin: 13px }", kind="text/css"),
            "/lib.js": reply(body=SCRIPT, kind="text/javascript", **shared),
            "/app/main.js": reply(body="import './part.js'", kind="text/javascript", **shared),
            "/app/part.js": reply(body="window.imported = import.meta.url", kind="text/javascript", **shared),
            "/dot.svg": DOT,
            "/page": page(),
            "/echo": echo,
        }
        navlab = stack.enter_context(Navlab(folder / "home", folder))
        navlab.environment["NAVLAB_UPSTREAM_CA"] = trust_sites(folder)
        navlab.environment["NAVLAB_PRIVATE_HOSTS"] = f"{cdn.host},{outside.host}"
        questions = [
            {"id": name, "text": "Find it.", "kind": "page", "answers": {"a": {"pages": ["/file.pdf"]}}}
            for name in ("first", "second")
        ]
        sites = {"a": {"home": site.url, "domains": [shop.host], "search": {"urls": "^/find", "hide": "[type=search]"}}}
        navlab.load(study_source(sites, questions=questions))
        navlab.load(treated_study(sites))
        allow(navlab, "study", "host", cdn.host)
        allow(navlab, "study", "post", *(f"{site.host}/{path}" for path in ("bins", "echo", "hop", "upload")))
        allow(navlab, "study", "post", f"{shop.host}/open")
        navlab.serve()
        link = navlab.json("link", "study", "--name", "all")["url"]
        other_link = navlab.json("link", "another", "--name", "all")["url"]
        yield SimpleNamespace(
            navlab=navlab,
            link=link,
            other_link=other_link,
            pages=pages,
            site=site,
            shop=shop,
            cdn=cdn,
            outside=outside,
        )


@pytest.fixture(params=["chromium", "firefox"])
def tab(request, world, tmp_path):
    """A new participant's frame, in each browser. The older Firefox is like Safari in lacking the Navigation API."""
    if request.param == "chromium":
        yield join(world.navlab, request.getfixturevalue("browser")(), world.link)
        return
    preferences = {"dom.navigation.webidl.enabled": request.param == "firefox"}
    with firefox(tmp_path / "firefox", preferences) as page:
        frame = join_in_firefox(world.navlab, page, world.link)
        assert frame.js("'navigation' in window") == (request.param == "firefox")
        yield frame
