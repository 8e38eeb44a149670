"""Serving the demo's small web on loopback."""

import asyncio
import socket
import threading
from collections.abc import Mapping
from pathlib import Path

import jinja2
from aiohttp import web

from studysite.demo import sites
from studysite.demo.sites import Page, Site
from studysite.simulation.scent import Index, terms

COUNTRIES = {"arden": sites.organised, "borvia": sites.deep, "caldera": sites.sprawling}
NAMES = (*COUNTRIES, "forum", "seek")
_TEMPLATE = jinja2.Template(Path(__file__).with_name("page.html").read_text(encoding="utf-8"), autoescape=True)


def _application(site: Site, searched: Mapping[str, Page], search_path: str) -> web.Application:
    index = Index({url: terms(f"{page.title} {page.text}") for url, page in searched.items()})

    async def respond(request: web.Request) -> web.Response:
        query, page = request.query.get("q", "")[:200], site.pages.get(request.path)
        if query and request.path == search_path:
            found = [(url, searched[url].title) for url in index.search(query)]
            page = Page(f"Results for “{query}”", "" if found else "Nothing was found.", found)
        elif request.path == "/search":
            page = Page("Search", "Type some words into the box.")
        text = _TEMPLATE.render(site=site, page=page or Page("Page not found"), query=query, search_path=search_path)
        return web.Response(text=text, content_type="text/html", status=200 if page else 404)

    application = web.Application()
    application.router.add_get("/{path:.*}", respond)
    return application


class DemoWeb:
    """Serves from a thread until the process ends."""

    def __init__(self, sockets: Mapping[str, socket.socket]) -> None:
        self.homes = {name: f"http://127.0.0.1:{sockets[name].getsockname()[1]}/" for name in NAMES}
        self.sites = {name: make() for name, make in COUNTRIES.items()}
        self.sites["forum"] = sites.forum({self.sites[name].name: self.homes[name] for name in COUNTRIES})
        applications = {name: _application(site, site.pages, "/search") for name, site in self.sites.items()}
        everything = {
            self.homes[name] + path[1:]: Page(f"{page.title} | {site.name}", page.text)
            for name, site in self.sites.items()
            for path, page in site.pages.items()
        }
        engine = Site("Seek", "#333333")
        engine.add("/", "Search the web", "Type some words into the box above.")
        applications["seek"] = _application(engine, everything, "/")

        async def serve() -> None:
            for name, application in applications.items():
                runner = web.AppRunner(application, access_log=None)
                await runner.setup()
                await web.SockSite(runner, sockets[name]).start()
            await asyncio.Event().wait()

        threading.Thread(target=lambda: asyncio.run(serve()), daemon=True).start()
