"""Saying what one answer turned out to be: a page, a document, a redirect or a failure."""

import re
from hashlib import blake2b

from scrapy.http import Response

from crawler.cookies import Jar
from crawler.engine.requester import Answer, Requester, Unfetched
from crawler.engine.responses import PARSED, RENDERED, UNREAD, header, location, media_type
from crawler.frontier.outcome import Document, Outcome
from crawler.frontier.redirects import MAX_REDIRECTS
from crawler.markup import FoundLink, Markup, PageReader, Refresh, parse_refresh
from crawler.markup.scripts import is_script_shell, scripted_hrefs
from crawler.numbering import FOLDER_PAGE
from crawler.regions import CONTENT
from crawler.spec import CrawlSpec
from crawler.store import ASKS_FOR_PASSWORD, LATE_REFRESH, NEEDS_SCRIPT, SCRIPTED_MOVES, TANGLED, State
from crawler.tangles import TangledMarkup
from crawler.traps import fingerprint, has_token
from crawler.web.browser.programs import NoBrowser, require_chromium
from crawler.web.heads import is_passing, is_success
from crawler.web.urls import identity_of_resolved, resolve, route, shown, split

# Firewalls and paywalls answer with these for pages that exist.
REFUSALS = (401, 402, 403, 406, 407, 412, 418, 421, 423, 451)
# On a page with links, a later refresh is a session's timeout, which nobody waits for.
_MAX_WAIT_SECONDS = 60
_PDF = "application/pdf"
_PAGE_PATH = re.compile(r"\.x?html?$", re.I)
_DOWNLOAD_PATH = re.compile(
    r"\.(?:zip|t?gz|bz2|xz|7z|rar|exe|msi|dmg|pkg|deb|rpm|apk|iso|csv|(?:doc|xls|ppt)x?)$", re.I
)
_MAX_LENGTH_DIGITS = 18  # SQLite's integers hold no more.


class AnswerReader:
    """Turns answers into outcomes. It makes a request of its own only to learn what a refresh leads to."""

    def __init__(self, requester: Requester, spec: CrawlSpec) -> None:
        self._requester = requester
        self._spec = spec
        self._keeps_routes = _can_render(spec)
        self._page_reader = PageReader(self._keeps_routes)

    async def read(self, answer: Answer, key: str, is_home: bool) -> Outcome:
        """Return the outcome of an answer. `key` is the identity of the page that was asked for."""
        response = answer.response
        if not is_success(response.status):
            return self._unsuccessful(response)
        if UNREAD in response.flags:
            return _document(response)
        try:
            parsed = response.meta.pop(PARSED, None)
            page = self._page_reader.read(response.url, response.body, header(response, b"Content-Type"), parsed)
        except TangledMarkup as tangle:
            return Outcome(State.OVERSIZE, f"{TANGLED}: {tangle}", response.status, size=len(response.body))
        refreshes = _refreshes(response, page)
        for refresh in refreshes:
            is_redirect = refresh.is_redirect and _leaves(response, refresh)
            if is_redirect and not await self._stays_despite(refresh, page, key, answer.jar):
                return self._redirect(response.status, refresh.url)
        return self._page(response, page, refreshes, key, is_home)

    def _page(self, response: Response, page: Markup, refreshes: list[Refresh], key: str, is_home: bool) -> Outcome:
        """Return the outcome of a page that a browser stays on, at least for a while."""
        leaving = [refresh for refresh in refreshes if _leaves(response, refresh)]
        reloading = [refresh for refresh in refreshes if refresh not in leaving]
        has_links = self._leads_on(page, key)
        reason: str | None
        if is_home and not has_links and any(not refresh.is_redirect for refresh in leaving):
            reason = LATE_REFRESH
        else:
            reason = self._doubt_about(page, response, has_links, is_home)
            page.links += _awaited_links(leaving, has_links)
        return Outcome(
            State.HTML,
            reason,
            status=response.status,
            type=media_type(response) or "text/html",
            size=len(response.body),
            title=page.title,
            links=page.links,
            forms=page.forms,
            breadcrumb=page.breadcrumb,
            routes=page.routes | {refresh.url for refresh in refreshes if route(refresh.url)},
            resource_origins=page.resource_origins,
            kind=page.kind,
            document=Document(response.url, response.headers, response.body),
            digest=_digest(key, response, page),
            reloads=any(refresh.is_redirect or not has_links for refresh in reloading),
        )

    def _leads_on(self, page: Markup, *known_keys: str) -> bool:
        """Whether the page links to any page of the site but these."""
        return any(
            link.url in self._spec.scope and identity_of_resolved(link.url) not in known_keys for link in page.links
        )

    def _doubt_about(self, page: Markup, response: Response, has_links: bool, is_home: bool) -> str | None:
        """Why the page may lead to more than its links show."""
        if RENDERED not in response.flags and is_script_shell(page, has_links, is_home):
            return NEEDS_SCRIPT
        if page.asks_for_password:
            return ASKS_FOR_PASSWORD
        if has_links:
            return None
        targets = (resolve(href, response.url) for href in scripted_hrefs(page))
        keys = [identity_of_resolved(target) for target in targets if target and self._spec.may_fetch(target)]
        if not keys:
            return None
        return "\n".join([SCRIPTED_MOVES, *keys])

    async def _stays_despite(self, refresh: Refresh, page: Markup, key: str, jar: Jar) -> bool:
        """Whether a refresh only starts a download, which leaves a browser on the page.

        A PDF may be saved or shown, so a page that leads to nothing else is taken as a redirect to it.
        """
        target = refresh.url.partition("#")[0]
        kind = await self._document_type(target, jar)
        if kind == _PDF:
            return self._leads_on(page, key, identity_of_resolved(target))
        return kind is not None

    async def _document_type(self, url: str, jar: Jar) -> str | None:
        """The media type of the document that a URL ends at, or None for a page. It asks only if the path is mute."""
        for _ in range(MAX_REDIRECTS):
            path = split(url).path
            if path.lower().endswith(".pdf"):
                return _PDF
            if _DOWNLOAD_PATH.search(path):
                return "application/octet-stream"
            if _PAGE_PATH.search(path) or not self._spec.may_fetch(url):
                break
            try:
                response, jar = await self._requester.get(url, jar)
            except Unfetched:
                break
            if UNREAD in response.flags and is_success(response.status):
                return media_type(response)
            onward = location(response)
            if onward is None:
                break
            url = onward
        return None

    def _unsuccessful(self, response: Response) -> Outcome:
        status = response.status
        if onward := location(response):
            return self._redirect(status, onward + route(header(response, b"Location")))
        may_hide_pages = is_passing(status) or status in REFUSALS
        state = State.FAILED if may_hide_pages else State.BROKEN
        return Outcome(state, f"HTTP {status}", status)

    def _redirect(self, status: int, url: str) -> Outcome:
        routes = [url] if route(url) else []
        target = url if self._keeps_routes else resolve(url)
        return Outcome(State.REDIRECT, status=status, redirect=target, routes=routes)


def _can_render(spec: CrawlSpec) -> bool:
    """Without a browser, a route would be a page of which nothing is known."""
    try:
        return spec.render != "never" and bool(require_chromium())
    except NoBrowser:
        return False


def _document(response: Response) -> Outcome:
    length = header(response, b"Content-Length")
    size = None
    if length.isdecimal() and len(length) <= _MAX_LENGTH_DIGITS:
        size = int(length)
    return Outcome(State.DOCUMENT, status=response.status, type=media_type(response), size=size)


def _refreshes(response: Response, page: Markup) -> list[Refresh]:
    in_header = parse_refresh(header(response, b"Refresh"), response.url)
    return [refresh for refresh in (in_header, page.refresh) if refresh]


def _leaves(response: Response, refresh: Refresh) -> bool:
    """Whether a refresh leads to another page. Only a browser can go to a route of the same document."""
    target = refresh.url if RENDERED in response.flags else refresh.url.partition("#")[0]
    return bool(target) and shown(target) != shown(response.url)


def _awaited_links(refreshes: list[Refresh], has_links: bool) -> list[FoundLink]:
    """A refresh that a reader would wait for counts as a link."""
    links = []
    for refresh in refreshes:
        is_awaited = refresh.seconds <= _MAX_WAIT_SECONDS or not has_links
        url = resolve(refresh.url)
        if is_awaited and url:
            links.append(FoundLink(url, text="", rel="", region=CONTENT))
    return links


def _digest(key: str, response: Response, page: Markup) -> bytes | None:
    """Only two kinds of page are compared with others: those under a likely session id, and a folder's own."""
    if has_token(key):
        headings = [node.text() for node in page.tree.tags("h1")]
        return fingerprint(" ".join([page.title, *headings]), page.text())
    if FOLDER_PAGE.search(key):
        # Scripts may give elements new ids each time.
        body = f"{page.links} {page.text()}".encode() if RENDERED in response.flags else response.body
        return blake2b(body, digest_size=16).digest()
    return None
