"""What a treatment allows. Pure: the proxy and the simulated participants both ask here."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

from crawler.urls import split
from studysite.design.masking import mask_text, mask_url
from studysite.design.schema import Cell, Design, Site, Treatment
from studysite.proxy.additions import Additions
from studysite.proxy.searches import is_engine, matching_rule, query_in

_FRAMES = ("iframe", "frame", "embed", "object", "fencedframe")


class Purpose(Enum):
    PAGE = auto()
    FRAME_CLICK = auto()  # the participant navigates inside a frame
    FRAME = auto()  # a page loads one of its frames
    PREFETCH = auto()
    RESOURCE = auto()
    BROWSER = auto()  # the browser's own traffic, such as suggestions for its address bar
    SERVICE_WORKER = auto()

    @property
    def is_view(self) -> bool:
        return self in (Purpose.PAGE, Purpose.FRAME_CLICK)

    @property
    def may_be_shown(self) -> bool:
        return self.is_view or self in (Purpose.FRAME, Purpose.PREFETCH)


def purpose_of(headers: Mapping[str, str], from_browser: bool = False) -> Purpose:
    """`from_browser` says that this seat is known to mark its navigations, as every real browser does."""
    destination = headers.get("sec-fetch-dest")
    if "service-worker" in headers or destination == "serviceworker":
        return Purpose.SERVICE_WORKER
    if "prefetch" in headers.get("sec-purpose", "") + headers.get("purpose", "") + headers.get("x-moz", ""):
        is_page = destination in (None, "document", "empty") and "text/html" in headers.get("accept", "text/html")
        return Purpose.PREFETCH if is_page else Purpose.RESOURCE
    if destination in _FRAMES:
        return Purpose.FRAME_CLICK if headers.get("sec-fetch-user") == "?1" else Purpose.FRAME
    if destination == "document" or headers.get("sec-fetch-mode") == "navigate":
        return Purpose.PAGE
    if destination:
        is_own = headers.get("sec-fetch-site") == "none" and destination == "empty" and "referer" not in headers
        return Purpose.BROWSER if is_own else Purpose.RESOURCE
    # Plain http carries no Sec-Fetch headers.
    if "upgrade-insecure-requests" in headers:
        return Purpose.PAGE
    accept = headers.get("accept", "*/*")
    is_script = (
        not headers.get("user-agent", "").startswith("Mozilla/") and "referer" not in headers and accept == "*/*"
    )
    if from_browser:
        return Purpose.RESOURCE if "accept" in headers or "upgrade" in headers else Purpose.BROWSER
    return Purpose.PAGE if ("text/html" in accept or is_script) and "upgrade" not in headers else Purpose.RESOURCE


@dataclass(frozen=True)
class Rules:
    """One cell's rules. URLs are resolved ones."""

    design: Design
    site: Site
    treatment: Treatment

    @classmethod
    def of(cls, design: Design, cell: Cell) -> "Rules":
        return cls(design, design.sites[cell.site], design.treatments[cell.treatment])

    @property
    def hidden(self) -> tuple[str, ...]:
        return self.site.search.hide if self.site.search and not self.treatment.search else ()

    @cached_property
    def additions(self) -> Additions:
        add = self.treatment.add
        own = [link for link in add.links if self.design.sites.get(link.site) is self.site] if add else []
        return Additions(self.site, own, bool(add and add.recommender), self.refusal)

    def is_study_site(self, url: str) -> bool:
        return url in self.site.scope or any(url in site.scope for site in self.design.sites.values())

    def is_off_limits(self, url: str) -> bool:
        return self.treatment.browse == "site" and url not in self.site.scope

    def refusal(self, url: str, purpose: Purpose = Purpose.PAGE) -> str:
        """Why the request may not pass, or nothing."""
        if purpose in (Purpose.SERVICE_WORKER, Purpose.BROWSER):
            return purpose.name.lower()
        if (purpose.is_view or purpose is Purpose.PREFETCH) and self.is_off_limits(url):
            return "off_site"
        rules = self.site.search
        if rules and not self.treatment.search:
            is_own = url in self.site.scope
            # An index may come from any host, but `/search` must not close a web search engine.
            may_be_index = is_own or not purpose.is_view
            if matching_rule(rules.urls, url, is_own) or matching_rule(rules.resources, url, may_be_index):
                return "search"
        return ""

    def offers_search(self, url: str) -> bool:
        """Whether a search box on this page is the site's own search, and may be used."""
        return url in self.site.scope and self.treatment.search and (self.site.search is None or bool(self.site.search))

    def searcher(self, url: str) -> str:
        """site or web, if the address is a search's."""
        rules, is_own = self.site.search, url in self.site.scope
        if rules and matching_rule(rules.urls, url, is_own):
            return "site"
        if is_own:
            return "site" if rules is None and query_in(split(url)[3]) else ""
        return "web" if is_engine(url, self.design.search_engines) else ""

    def search_in(self, url: str, form: str | None = None) -> tuple[str, str]:
        """Whose search this is and its query, or nothing for a page that only offers a search. `form` was posted."""
        searcher = self.searcher(url)
        if not searcher:
            return "", ""
        # A form's only field is its search box. Among several, an unknown one might hold anything.
        posted = query_in(mask_url(f"?{form}")[1:], guess="&" not in form) if form else ""
        query = posted or query_in(mask_url(url).partition("?")[2], guess=searcher == "site")
        if not query and "yahoo." in split(url)[1]:
            query = query_in(split(url)[3].replace("p=", "q=", 1))
        return (searcher, mask_text(query)) if query or form is not None else ("", "")
