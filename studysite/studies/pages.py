"""A study site's pages, as its crawl knows them."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import NamedTuple

from crawler.crawl import Crawl, Page
from crawler.errors import UserError
from crawler.web.urls import FOLDER_ENDINGS, identity, resolve_page, shown
from studysite.crawls.storage import open_crawl
from studysite.design.masking import MASK, mask_url, secret_digest
from studysite.design.schema import Design
from studysite.design.sites import Site
from studysite.questions.findings import Finding
from studysite.questions.task import Task

_PARTS = re.compile(rf"(https?://[^/]*[^?#]*?)(?:{'|'.join(map(re.escape, FOLDER_ENDINGS))})([?#].*)?")
# docsify writes a heading's anchor as #/guide?id=its-words. The log has none, but a pasted address may.
_HEADING_ANCHOR = re.compile(r"(#[/!][^?]*)\?id=[a-z_%](?:%..|[^&=A-Z])*$")


class _Address(NamedTuple):
    """A page as the log knows it: masked, with the digest of whatever the mask hides."""

    page: str
    digest: str


def _without_heading(url: str) -> str:
    return _HEADING_ANCHOR.sub(r"\1", url)


@lru_cache(maxsize=16)  # An address that the crawl lacks is asked about twice in a row.
def _spellings(url: str) -> list[str]:
    """The identities that this URL's page would have as a folder, and as that folder's index page."""
    parts = _PARTS.fullmatch(identity(url))
    assert parts is not None
    return [identity(parts[1] + ending + (parts[2] or "")) for ending in FOLDER_ENDINGS]


class SitePages:
    """Gives one spelling for all the addresses of a page: the crawl's, or else the first that was asked about.

    `/dir`, `/dir/` and `/dir/index.html` are one page, unless the crawl knows them to differ.
    """

    def __init__(self, crawl: Crawl | None, digest_key: str = "") -> None:
        self.crawl = crawl
        self._digest_key = digest_key
        self._by_url: dict[str, str] = {}
        self._by_key: dict[str, list[_Address]] = {}
        self._uncrawled: dict[str, str] = {}
        self._key_names: dict[_Address, str] = {}
        self._masked_keys: Counter[str] = Counter()

    def find(self, url: str) -> Page | None:
        """The crawl's page at this address, if it has one."""
        if self.crawl is None:
            return None
        if page := self.crawl.find(url):
            return page
        for spelling in self.crawl.with_pages(_spellings(url)):
            page = self.crawl.find(spelling)
            if page and not self.crawl.knows_to_differ(url, spelling):
                return page
        return None

    def answer_pages(self, tasks: Collection[Task]) -> dict[str, list[str]]:
        """Each question's answer pages, by its id, as `page_of` spells them from now on."""
        pages = {task.id: [self._name_key(url) for url in task.pages] for task in tasks}
        for own in pages.values():
            # A key with `***` takes in the pages of the keys that give a value there.
            own += [name for address, name in self._key_names.items() if address.digest and address.page in own]
        return {question: list(dict.fromkeys(own)) for question, own in pages.items()}

    def _name_key(self, url: str) -> str:
        """A key with a masked value goes by the crawl's address, which the site itself shows, or else by a number."""
        own, *aliases = self._addresses_of_key(url)
        if not own.digest:
            self._key_names[own] = own.page
        elif own not in self._key_names:
            self._masked_keys[own.page] += 1
            crawled = self.find(url)
            numbered = own.page.replace(MASK, f"{MASK}{self._masked_keys[own.page]}", 1)
            self._key_names[own] = crawled.url if crawled else numbered
            # What was logged with no digest may have been this page.
            aliases.append(_Address(own.page, ""))
        for alias in aliases:
            self._key_names.setdefault(alias, self._key_names[own])
        return self._key_names[own]

    def page_of(self, url: str, digest: str = "") -> str:
        """The page at a logged address. Ask for the `answer_pages` first, so that masked addresses are told apart."""
        page = self._page(url)
        return self._key_names.get(_Address(page, digest), page)

    def is_among(self, keys: Iterable[str], url: str, digest: str) -> bool | None:
        """Whether a logged address is one of the keys' pages. None if it was masked with no digest, and may be.

        A key that is itself written with `***` takes any value there.
        """
        page = self._page(url)
        heading_of = self._page(_without_heading(url))
        digests = set()
        for key in keys:
            pages = (page, heading_of) if _without_heading(key) == key else (page,)
            digests |= {address.digest for address in self._addresses_of_key(key) if address.page in pages}
        if digest in digests or "" in digests:
            return True
        if digests and not digest:
            return None
        return False

    def _addresses_of_key(self, url: str) -> list[_Address]:
        """The address that the key's page is shown at, and then the others that lead to it."""
        if url not in self._by_key:
            self._by_key[url] = self._look_up_key(url)
        return self._by_key[url]

    def _look_up_key(self, url: str) -> list[_Address]:
        page = self.find(url)
        urls = [*self.crawl.aliases(page), url] if self.crawl and page else [url]
        urls.append(_without_heading(url))
        return [
            _Address(self._page(mask_url(url)), "" if MASK in url else secret_digest(self._digest_key, url))
            for url in urls
        ]

    def _page(self, url: str) -> str:
        if url not in self._by_url:
            self._by_url[url] = self._look_up(url)
        return self._by_url[url]

    def _look_up(self, url: str) -> str:
        resolved = resolve_page(url)
        if resolved is None:
            return url
        if page := self.find(resolved):
            return page.url
        return self._uncrawled.setdefault(_spellings(resolved)[0], shown(resolved))


class _TreePages(SitePages):
    """A tree's pages are its items, and each has only one spelling: its path."""

    def answer_pages(self, tasks: Collection[Task]) -> dict[str, list[str]]:
        """Each question's answers, by its id."""
        return {task.id: list(task.pages) for task in tasks}

    def page_of(self, url: str, digest: str = "") -> str:
        """The path, as it was logged."""
        return url


@contextmanager
def site_pages(site: Site, digest_key: str = "") -> Iterator[SitePages]:
    """The site's pages. A crawl that is missing or has not ended counts as none.

    Keys can be compared with logged addresses only under the study's `digest_key`.
    """
    if site.tree:
        yield _TreePages(None)
        return
    try:
        crawl = open_crawl(site.crawl) if site.crawl else None
    except UserError:
        crawl = None
    try:
        yield SitePages(crawl if crawl and crawl.summary and crawl.summary.pages else None, digest_key)
    finally:
        if crawl:
            crawl.close()


def crawl_warnings(design: Design) -> Iterator[Finding]:
    """A finding for each site that has no finished crawl, and each answer page that its crawl lacks."""
    for name, site in design.websites.items():
        with site_pages(site) as pages:
            if pages.crawl is None:
                lack = f"until a crawl named {site.crawl} has finished," if site.crawl else "no crawl is named, so"
                message = f"{lack} the report will lack this site's structure and paths"
                yield Finding(("sites", name, "crawl"), message)
                continue
            if site.frozen and not pages.crawl.spec.snapshot:
                message = f"the crawl {site.crawl} has no snapshot, so no page will open; crawl with --snapshot"
                yield Finding(("sites", name, "frozen"), message)
            for index, task in enumerate(design.tasks[name].values()):
                for url in task.pages:
                    if pages.find(url) is None:
                        place = ("questions", index, "answers", name, "pages")
                        yield Finding(place, f"{url} is not in the crawl {site.crawl}")
