"""Which other hosts may be parts of a site.

The thesis asked of each host whether it offers the department's services and is run by it. Only a person can say, so
this gathers evidence. It must be about a whole host: an account on a social network points back too.
"""

import asyncio
from dataclasses import dataclass, field, replace

from crawler.identities.addresses import host_of, is_whole_host
from crawler.identities.fetching import Unread
from crawler.identities.findings import Identity, OtherHost, Status
from crawler.identities.links import LinkedUrl
from crawler.identities.owner import Owner
from crawler.identities.profiles import Profile, ProfileReader
from crawler.regions import CONTENT
from crawler.web.scope import Scope
from crawler.web.urls import origin_of

MAX_HOSTS = 30
SAME_OWNER = "Same owner"
LINKED_BOTH_WAYS = "Linked both ways"
FORMAT_NAMES = {"xfn": "rel=me", "foaf": "FOAF", "schema": "schema.org", "api": "ActivityPub"}


@dataclass
class _Candidate:
    """A host, an address on it, and what the site says of it."""

    host: str
    url: str
    identity: Identity | None = None  # of the whole host
    menu_link: LinkedUrl | None = None
    evidence: list[str] = field(default_factory=list)

    def judged(self, status: Status, *sentences: str, group: str = "") -> OtherHost:
        return OtherHost(self.host, status, [*self.evidence, *sentences], group)


class Borders:
    """Judges the hosts outside the `site` that its owner claims, or that its `menu_links` lead to."""

    def __init__(self, reader: ProfileReader, owner: Owner, site: Scope, menu_links: list[LinkedUrl]) -> None:
        self._reader = reader
        self._owner = owner
        self._site = site
        self._menu_links = menu_links
        self._hosts_of_accounts = {host_of(each.url) for each in owner.identities if not is_whole_host(each.url)}

    async def judge(self, follow: bool) -> list[OtherHost]:
        """Return each host with its evidence. One is proposed only after a visit, for which `follow` is needed."""
        candidates = self._candidates()
        visits = MAX_HOSTS if follow else 0
        visited = await asyncio.gather(*map(self._visit, candidates[:visits]))
        reasons = [f"Only the first {MAX_HOSTS} hosts are visited."] if follow else []
        return [*visited, *(candidate.judged(Status.NOT_VISITED, *reasons) for candidate in candidates[visits:])]

    def _candidates(self) -> list[_Candidate]:
        """Return the hosts that the owner claims, and then the others, the most linked first."""
        found: dict[str, _Candidate] = {}
        for identity in self._owner.identities:
            is_owners = self._owner.owns(identity.found_on) or self._owner.owns(identity.url)
            if is_owners and is_whole_host(identity.url):
                formats = ", ".join(FORMAT_NAMES[by] for by in (identity.by, *identity.also_by))
                sentence = f"{identity.found_on} names it as the same owner’s ({formats})."
                host = host_of(identity.url)
                found[host] = _Candidate(host, identity.url, identity, evidence=[sentence])
        for link in sorted(self._menu_links, key=lambda link: -link.pages):
            host = host_of(link.url)
            candidate = found.setdefault(host, _Candidate(host, link.url))
            if candidate.menu_link is None:
                candidate.menu_link = link
                candidate.evidence.append(_menu_sentence(link))
        # A host whose name holds an asterisk would be taken for a wildcard.
        return [each for each in found.values() if each.url not in self._site and "*" not in each.host]

    async def _visit(self, candidate: _Candidate) -> OtherHost:
        try:
            page = await self._telling_page(candidate)
        except Unread as error:
            return candidate.judged(Status.UNREADABLE, f"Its front page could not be read: {error}.")
        if page.url in self._site:
            return candidate.judged(Status.POINTS_BACK, "It redirects to the site.", group=SAME_OWNER)
        if host_of(page.url) != candidate.host:
            return candidate.judged(Status.ONE_WAY, f"Its front page redirects to {page.url}.")
        sentences = self._links_back(page)
        is_confirmed = candidate.identity is not None and self._owner.owns(candidate.identity.url)
        if is_confirmed:
            confirmation = f"{page.url} says in turn that it has the same owner."
            return candidate.judged(Status.POINTS_BACK, confirmation, *sentences, group=SAME_OWNER)
        if sentences:
            return candidate.judged(Status.POINTS_BACK, *sentences, group=LINKED_BOTH_WAYS)
        return candidate.judged(Status.ONE_WAY, "Its front page does not link back.")

    async def _telling_page(self, candidate: _Candidate) -> Profile:
        """Return the host's front page or, where that cannot speak for the host, the page that the menus link to."""
        may_ask_linked_page = not is_whole_host(candidate.url) and candidate.host not in self._hosts_of_accounts
        try:
            front = await self._reader.page(f"{origin_of(candidate.url)}/")
        except Unread as error:
            if may_ask_linked_page and (error.status == 404 or self._is_subdomain(candidate.host)):
                return await self._reader.page(candidate.url)
            raise
        if may_ask_linked_page and self._is_subdomain(candidate.host) and not self._links_back(front):
            return await self._reader.page(candidate.url)
        return front

    def _is_subdomain(self, host: str) -> bool:
        return host.endswith(tuple(f".{own}" for own in self._site.hosts))

    def _links_back(self, page: Profile) -> list[str]:
        """Return a sentence on the page's best link to the site, if it has any."""
        links = [link for link in page.statements.links if link.url in self._site]
        if not links:
            return []
        link = min(links, key=lambda link: link.region == CONTENT)
        place = "content" if link.region == CONTENT else "menus"
        return [f"{page.url} links back from its {place}{_quoted(link.text)}."]


def as_unlinked(host: OtherHost) -> OtherHost:
    """Return a host with the remark that no link of the crawl leads to it."""
    remark = "No page of the crawl links to it, so visitors cannot reach it by clicking, and nor can the crawl."
    return replace(host, evidence=[*host.evidence, remark], is_linked=False)


def _menu_sentence(link: LinkedUrl) -> str:
    pages = "1 page" if link.pages == 1 else f"{link.pages:,} pages"
    return f"The site’s menus link to {link.url} on {pages}{_quoted(link.text)}."


def _quoted(text: str) -> str:
    return f", as “{text}”" if text else ""
