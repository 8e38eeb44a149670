"""What an export says about each of its study's sites."""

from collections.abc import Iterable
from typing import Any

from analysis.graph import structure
from analysis.paths.ancestors import ancestors
from analysis.plan import (
    LinkPlan,
    SitePlan,
)
from analysis.site_plans import SnapshotPlan
from crawler.coverage import count_closed, is_comparable, omissions
from crawler.crawl import HOME_PAGE, Crawl
from studysite.design.sites import Site
from studysite.studies.models import Study
from studysite.studies.pages import SitePages
from studysite.studies.site_search import has_search


def ancestors_by_page(answers: Iterable[str], pages: SitePages, crawl: Crawl) -> dict[str, list[str]]:
    """The ancestors of each answer page that the crawl holds."""
    breadcrumbs = crawl.breadcrumbs()
    (home,) = _urls(crawl, [HOME_PAGE])

    def find(url: str) -> str | None:
        page = pages.find(url)
        return page.url if page else None

    by_page = {}
    for answer in answers:
        if page := pages.find(answer):
            breadcrumb = _urls(crawl, breadcrumbs.get(page.number, []))
            by_page[page.url] = ancestors(page.url, home, breadcrumb, find)
    return by_page


def _urls(crawl: Crawl, numbers: Iterable[int]) -> list[str]:
    return [page.url for page in map(crawl.page, numbers) if page]


def _links_on_ways(above: dict[str, list[str]], pages: SitePages, crawl: Crawl) -> list[LinkPlan]:
    """Return the links between the answer pages, those `above` them and those on a shortest way to them."""
    found = filter(None, map(pages.find, {*above, *(page for line in above.values() for page in line)}))
    urls = {step.number: step.url for page in found for step in crawl.path_from_home(page)}
    links: dict[tuple[int, int], LinkPlan] = {}
    for source in sorted(urls):
        for link in crawl.links_from(source):
            if link.target in urls and link.text:
                ends = {"source": urls[source], "target": urls[link.target]}
                links.setdefault((source, link.target), LinkPlan(**ends, text=link.text))
    return list(links.values())


def _snapshot_plan(study: Study, site: Site, pages: SitePages) -> SnapshotPlan | None:
    if not site.frozen or pages.crawl is None:
        return None
    from studysite.exports.snapshots import snapshot_plan  # Imported here, since warcio is slow to load.

    return snapshot_plan(study, site, pages.crawl)


def site_plan(study: Study, site: Site, pages: SitePages, answers: Iterable[str]) -> SitePlan:
    """Return a site's description, with its crawl's figures and the ways to its `answers` if it has a crawl."""
    if site.tree:
        start = site.tree.paths[site.tree.start]
        return SitePlan(home=start, title=site.title, hosts=[], tree=site.tree.text, has_search=False)
    facts: dict[str, Any] = {}
    if pages.crawl:
        # Measuring everything stores it, so that a later export need not read the graph for its figures.
        measured = structure(pages.crawl).measure_all()
        above = ancestors_by_page(answers, pages, pages.crawl)
        facts = {
            "crawled_at": pages.crawl.ended_at,
            "gaps": [gap.message for gap in omissions(pages.crawl.require_graph())],
            "is_comparable": is_comparable(pages.crawl.require_graph(), count_closed(pages.crawl)),
            "ancestors": above,
            "links_on_ways": _links_on_ways(above, pages, pages.crawl),
            "figures": measured.figures,
            "content_figures": measured.content.figures if measured.content else None,
        }
    return SitePlan(
        home=pages.page_of(site.home),
        title=site.title,
        hosts=list(site.scope.hosts),
        host_groups={name: list(hosts) for name, hosts in site.host_groups.items()},
        has_search=has_search(site, pages.crawl),
        is_frozen=site.frozen,
        snapshot=_snapshot_plan(study, site, pages),
        **facts,
    )
