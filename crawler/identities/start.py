"""Where a search starts: at an address, or with all that a crawl knows."""

import re
from contextlib import closing, suppress
from dataclasses import dataclass, field

from crawler import store
from crawler.coverage import omissions
from crawler.crawl import HOME_PAGE, Crawl
from crawler.errors import UserError
from crawler.identities.formats import xfn
from crawler.identities.formats.documents import Document
from crawler.identities.formats.statements import Claim
from crawler.identities.links import LinkedUrl, hosts_outside, links_with_rel, menu_links_outside
from crawler.snapshot.reading import Snapshot
from crawler.spec import CrawlSpec, parse_start
from crawler.web.media import declared_type
from crawler.web.sign_in import SignIn

# Publishers are told to describe themselves on the home page, or on the page about them.
_ABOUT = re.compile(r"/(?:about|contact|impressum|kontakt|u?e?ber-uns)(?:[-_]?us)?(?:\.\w+|/|/index\.\w+)?$", re.I)
_MAX_ABOUT_PAGES = 3
_HANDLE = re.compile(r"@?(?P<name>[^@:/\s]+)@(?P<host>[^@/\s]+)")


@dataclass
class Start:
    """The site whose owner is looked for. `url` is the address that was given, or a crawl's home page."""

    url: str
    spec: CrawlSpec
    sign_in: SignIn | None = None
    is_crawl: bool = False
    aliases: list[str] = field(default_factory=list)
    about_pages: list[str] = field(default_factory=list)
    claims: list[Claim] = field(default_factory=list)  # those in the crawl's links
    menu_links: list[LinkedUrl] = field(default_factory=list)  # to other hosts
    linked_hosts: set[str] = field(default_factory=set)  # by any link
    omissions: list[str] = field(default_factory=list)  # why the crawl may have missed pages
    stored: dict[str, Document] = field(default_factory=dict)  # pages from the crawl's snapshot


def at_address(typed: str) -> Start:
    """Return the start at an address as a person typed it, with any `user:password`. Raises UserError."""
    if handle := _HANDLE.fullmatch(typed.strip()):  # As an address, it would stand for its host's front page.
        raise UserError(f"Give the address of that account’s page, such as https://{handle['host']}/@{handle['name']}.")
    url, credentials = parse_start(typed)
    spec = CrawlSpec(url)
    sign_in = SignIn(url, spec.scope.hosts, credentials) if credentials else None
    fragment = typed.strip().partition("#")[2]
    return Start(f"{url}#{fragment}" if fragment else url, spec, sign_in)


def from_crawl(crawl: Crawl) -> Start:
    """Return the start at a crawl's home page. Raises UserError unless the crawl has ended with some pages."""
    summary = crawl.require_graph()
    home = crawl.page(HOME_PAGE)
    assert home is not None
    linked = [crawl.page(link.target) for link in crawl.links_from(HOME_PAGE)]
    about = [page.url for page in linked if page and page.kind == "html" and _ABOUT.search(page.url)]
    start = Start(home.url, crawl.spec, is_crawl=True, aliases=crawl.aliases(home))
    start.about_pages = about[:_MAX_ABOUT_PAGES]
    with closing(store.connect_to_read(crawl.path)) as db:
        for link in links_with_rel(db, xfn.RELATIONS):
            start.claims.extend(xfn.claims_of_link(link.url, link.rel.lower().split(), link.first_page))
        start.menu_links = menu_links_outside(db, summary.html_pages)
        start.linked_hosts = hosts_outside(db)
    start.omissions = [gap.message for gap in omissions(summary)]
    with Snapshot(crawl.path) as snapshot:
        for url in (start.url, *start.about_pages):
            capture = snapshot.find(url)
            if capture and capture.is_success:
                with suppress(UserError):  # The live page stands in for a damaged copy.
                    start.stored[url] = Document(url, (url,), declared_type(capture.headers), snapshot.body(capture))
    return start
