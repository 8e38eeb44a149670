"""What a treatment allows. Pure: the proxy and the simulated participants both ask here."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from analysis.cell import Cell
from crawler.web.sign_in import SignIn
from crawler.web.urls import split
from studysite.browsing.additions import Additions
from studysite.browsing.challenges import has_challenge_title, is_challenge_path
from studysite.browsing.changes import Changes
from studysite.browsing.events import Blocked, Fault, Searcher, SearchQuery
from studysite.browsing.purposes import Purpose
from studysite.browsing.search_rules import Match, SearchRules
from studysite.browsing.searches import engine_query_in, is_engine, query_in
from studysite.design.masking import mask_text, mask_url
from studysite.design.schema import Design
from studysite.design.sites import Search, Site
from studysite.design.treatments import Treatment


@dataclass(frozen=True)
class Rules:
    """The rules of one cell of a study. Every address that is given to them must be a resolved one."""

    design: Design
    site: Site
    treatment: Treatment
    sign_in: SignIn | None = None  # for a site behind basic auth
    published_hosts: tuple[str, ...] | None = None  # by a public link, no other host may be at a private address
    aliases: Mapping[str, Sequence[str]] = field(default_factory=dict, compare=False)  # of the renamed links' targets
    awaits_crawl: bool = False  # The site's crawl has not ended, so those aliases are still to come.

    @classmethod
    def of(cls, design: Design, cell: Cell) -> "Rules":
        """Return the rules of one of the design's cells. To serve real pages under them, use `site_rules`."""
        return cls(design, design.sites[cell.site], design.treatments[cell.treatment])

    @property
    def hidden(self) -> tuple[str, ...]:
        """The selectors of what is hidden on every page: the site's search, where the treatment has none."""
        if self.treatment.search or not self.site.search:
            return ()
        return self.site.search.hide

    @cached_property
    def additions(self) -> Additions:
        """The links that the treatment adds to this site. None of them leads to a page that it refuses."""
        add = self.treatment.add
        links = []
        is_panel = False
        if add:
            links = [link for link in add.links if self.design.sites.get(link.site) is self.site]
            is_panel = bool(add.recommender)
        return Additions(self.site, links, is_panel, is_allowed=lambda url: self.refusal(url) is None)

    @cached_property
    def changes(self) -> Changes:
        """What the treatment renames and hides on this site."""
        for name, site in self.design.sites.items():
            if site is self.site:
                return Changes.of(self.treatment.change, name, site, self.aliases)
        return Changes()

    def changes_on(self, url: str) -> Changes:
        """Return the changes to the page at this address. Pages of the rest of the web have none."""
        return self.changes if self.changes and url in self.site.scope else Changes()

    def is_study_site(self, url: str) -> bool:
        """Tell whether the address belongs to any of the study's sites, in this cell or another."""
        return url in self.site.scope or any(url in site.scope for site in self.design.sites.values())

    def is_off_limits(self, url: str) -> bool:
        """Tell whether the treatment keeps participants to the site, and this address is outside it."""
        return self.treatment.browse == "site" and url not in self.site.scope

    @cached_property
    def search_rules(self) -> SearchRules:
        """The site's search rules. Those for its index files apply only where the treatment has no search."""
        search = self.site.search or Search()
        resources = () if self.treatment.search else search.resources
        return SearchRules(search.urls, resources, self.site.scope)

    def needs_search_rules(self, purpose: Purpose) -> bool:
        """Tell whether the rules bear on such a request: to refuse a search, or to log one."""
        return bool(self.site.search) and (purpose.is_view or not self.treatment.search)

    def refusal(self, url: str, purpose: Purpose = Purpose.PAGE) -> Blocked | Fault | None:
        """Return why a request may not pass, or None if it may.

        The only fault is `Fault.SLOW_RULE`, for a request that might be a forbidden search.
        """
        if purpose is Purpose.SERVICE_WORKER:
            return Blocked.SERVICE_WORKER
        if purpose is Purpose.BROWSER:
            return Blocked.BROWSER
        if (purpose.is_view or purpose is Purpose.PREFETCH) and self.is_off_limits(url):
            return Blocked.OFF_SITE
        if self.treatment.search or not self.site.search:
            return None
        match = self.search_rules.match(url)
        if match.is_unknown:
            return Fault.SLOW_RULE
        is_index = match.is_index_page if purpose.is_view else match.is_index
        if match.is_search or is_index:
            return Blocked.SEARCH
        return None

    def may_log_lookup(self, url: str) -> bool:
        """Tell whether words typed into a search box on this page count as a search of the site."""
        is_said_to_have_none = self.site.search is not None and not self.site.search
        return url in self.site.scope and self.treatment.search and not is_said_to_have_none

    def searcher(self, url: str) -> Searcher | None:
        """Return whose search lies at this address, or None if it is no search's."""
        match = self.search_rules.match(url) if self.site.search else Match()
        if match.is_search:
            return Searcher.SITE
        if self.is_engine(url):
            return Searcher.WEB
        # Where no rule can tell, the names of the address's fields do.
        goes_by_fields = self.site.search is None or match.is_unknown
        if goes_by_fields and url in self.site.scope and query_in(split(url)[3]):
            return Searcher.SITE
        return None

    def is_engine(self, url: str) -> bool:
        """Tell whether this is a page of a search engine for the whole web."""
        return url not in self.site.scope and is_engine(url, self.design.search_engines)

    def is_challenge(self, url: str, title: str = "", query: str = "") -> bool:
        """Tell whether a search engine is checking for robots here. Its results have the `query` in their title."""
        if not self.is_engine(url):
            return False
        if is_challenge_path(split(url)[2]):
            return True
        return has_challenge_title(title) and not has_challenge_title(query)

    def search_in(self, url: str, form: str | None = None) -> SearchQuery | None:
        """Return the search that a request makes, or None, as for a page that only offers one. `form` was posted.

        A query that was not sent in UTF-8 still needs `searches.readable_query`.
        """
        searcher = self.searcher(url)
        if not searcher or self.is_challenge(url):
            return None
        query = _query_of(searcher, url, form or "")
        is_posted_to_site = form is not None and searcher is Searcher.SITE
        if query or is_posted_to_site:
            return SearchQuery(searcher, mask_text(query))
        return None


def _query_of(searcher: Searcher, url: str, form: str) -> str:
    posted = mask_url(f"?{form}").removeprefix("?")
    in_address = mask_url(url).partition("?")[2]
    if searcher is Searcher.WEB:
        return engine_query_in(url, posted) or engine_query_in(url, in_address)
    # A form's only field is its search box. Among several, an unknown one might hold anything.
    return query_in(posted, guess="&" not in posted) or query_in(in_address, guess=True)
