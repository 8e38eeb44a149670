"""One search for identities, from its start to its findings."""

import asyncio
import itertools
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from contextlib import aclosing
from dataclasses import replace
from pathlib import Path
from typing import Any

from crawler.crawl import Crawl
from crawler.errors import UserError
from crawler.folders import crawl_names
from crawler.identities.addresses import host_of
from crawler.identities.borders import Borders, as_unlinked
from crawler.identities.fetching import DELAY_SECONDS, Fetcher, Unread
from crawler.identities.findings import Findings
from crawler.identities.links import LinkedUrl
from crawler.identities.owner import Owner
from crawler.identities.profiles import Profile, ProfileReader
from crawler.identities.start import Start, at_address, from_crawl
from crawler.regions import CONTENT
from crawler.web.scope import Scope

MAX_SECONDS = 600
PAGES_OF_A_LIST = 100
_MAX_PAGES_OF_A_LIST = 10_000


def identities(
    source: str | Crawl,
    follow: bool = False,
    *,
    delay: float | None = None,
    max_pages: int = PAGES_OF_A_LIST,
    contact: str = "",
    on_progress: Callable[[int], None] = lambda requests: None,
) -> Findings:
    """Find the other addresses of a site's owner, their contacts, and the hosts that may belong to the site.

    `source` is a crawl, its name or its file, or a web address. With `follow`, the other addresses are visited to see
    which point back. Without it, no other host is contacted. `delay` is the seconds between two requests to a host,
    `max_pages` limits each ActivityPub list, and `contact` goes into the User-Agent. `on_progress` is told the number
    of requests so far.

    A source that is down or malformed is listed among the problems. Raises UserError for a bad argument, and for a
    web address that cannot be read at all.
    """
    start = _start_at(source)
    start.spec = replace(start.spec, contact=contact or start.spec.contact)
    if delay is not None:
        start.spec = replace(start.spec, delay=delay)  # This checks it.
    if not 1 <= max_pages <= _MAX_PAGES_OF_A_LIST:
        raise UserError(f"--max-pages must be between 1 and {_MAX_PAGES_OF_A_LIST:,}, not {max_pages}.")
    seconds = MAX_SECONDS + max_pages * (delay or DELAY_SECONDS)
    requests = itertools.count(1)

    async def search() -> Findings:
        async with aclosing(Fetcher(start, follow, delay, seconds, lambda: on_progress(next(requests)))) as fetcher:
            return await _search(start, ProfileReader(fetcher, start, max_pages), follow)

    return _run(search())


def _start_at(source: str | Crawl) -> Start:
    if isinstance(source, Crawl):
        return from_crawl(source)
    if source in crawl_names():
        with Crawl.named(source) as crawl:
            return from_crawl(crawl)
    if source.endswith(".sqlite3") and "://" not in source:
        if not Path(source).is_file():
            raise UserError(f"There is no crawl or file named {source}. `navlab list` shows the crawls.")
        with Crawl(Path(source)) as crawl:
            return from_crawl(crawl)
    if not any(mark in source for mark in ".:"):
        raise UserError(f"{source!r} is neither a crawl nor a web address. `navlab list` shows the crawls.")
    return at_address(source)


def _run(search: Coroutine[Any, Any, Findings]) -> Findings:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        pass
    else:
        with ThreadPoolExecutor(1) as thread:  # A notebook has a loop of its own.
            return thread.submit(asyncio.run, search).result()
    return asyncio.run(search)


async def _search(start: Start, reader: ProfileReader, follow: bool) -> Findings:
    profiles = await _own_profiles(start, reader)
    for omission in start.omissions:
        reader.note(start.url, f"the crawl may have missed pages: {omission.removesuffix('.')}")
    site = start.spec.scope
    menu_links = start.menu_links
    if not start.is_crawl:
        (home,) = profiles
        site = Scope([*site.hosts, host_of(home.url)])  # The address may have redirected to another host.
        menu_links = _menu_links_of(home)
    owner = Owner(reader, site)
    owner.add_addresses([start.url, *start.aliases])
    await owner.adopt(profiles)
    owner.add_claims(start.claims)
    if follow:
        await owner.follow()
    hosts = await Borders(reader, owner, site, menu_links).judge(follow)
    if start.is_crawl:
        hosts = [host if host.host in start.linked_hosts else as_unlinked(host) for host in hosts]
    return Findings(
        url=start.url,
        followed=follow,
        identities=owner.identities,
        contacts=owner.contacts,
        proposals=[host for host in hosts if host.group],
        other_hosts=[host for host in hosts if not host.group],
        problems=sorted(reader.problems),
    )


async def _own_profiles(start: Start, reader: ProfileReader) -> list[Profile]:
    """Read the pages that speak for the owner. A crawl's links still count where those cannot be read."""
    profiles = []
    for url in (start.url, *start.about_pages):
        try:
            profiles.append(await (reader.profile(url) if url == start.url else reader.page(url)))
        except Unread as error:
            if not start.is_crawl:
                raise UserError(f"{url} could not be read: {error}.") from error
            reader.note(url, error)
    return profiles


def _menu_links_of(page: Profile) -> list[LinkedUrl]:
    links = [link for link in page.statements.links if link.region != CONTENT]
    return [LinkedUrl(link.url, link.text, link.rel, page.url, pages=1) for link in links]
