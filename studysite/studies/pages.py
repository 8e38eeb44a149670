"""A study site's pages, as its crawl knows them."""

from collections.abc import Iterator
from contextlib import contextmanager

from crawler.crawl import Crawl
from crawler.errors import UserError
from crawler.urls import identity, resolve, shown
from studysite.design.checks import Finding
from studysite.design.schema import Design, Site
from studysite.studies.shelf import open_crawl


class SitePages:
    """Gives one spelling for all the addresses of a page: the crawl's, or else the first that was asked about."""

    def __init__(self, crawl: Crawl | None) -> None:
        self.crawl = crawl
        self._by_identity: dict[str, str] = {}
        self._by_url: dict[str, str] = {}

    def page_of(self, url: str) -> str:
        if url not in self._by_url:
            self._by_url[url] = self._look_up(url)
        return self._by_url[url]

    def _look_up(self, url: str) -> str:
        resolved = resolve(url)
        if resolved is None:
            return url
        if (key := identity(resolved)) not in self._by_identity:
            page = self.crawl.find(resolved) if self.crawl else None
            self._by_identity[key] = page.url if page else shown(resolved)
        return self._by_identity[key]


@contextmanager
def site_pages(site: Site) -> Iterator[SitePages]:
    """A crawl that is missing or has not ended counts as none."""
    try:
        crawl = open_crawl(site.crawl) if site.crawl else None
    except UserError:
        crawl = None
    try:
        yield SitePages(crawl if crawl and crawl.summary and crawl.summary.pages else None)
    finally:
        if crawl:
            crawl.close()


def crawl_warnings(design: Design) -> Iterator[Finding]:
    for name, site in design.sites.items():
        with site_pages(site) as pages:
            if pages.crawl is None:
                lack = f"there is no finished crawl named {site.crawl}" if site.crawl else "no crawl is named"
                yield ("sites", name, "crawl"), f"{lack}, so the report will lack this site's structure and paths"
                continue
            for index, task in enumerate(design.tasks[name].values()):
                for url in task.pages:
                    if pages.crawl.find(url) is None:
                        yield ("questions", index, "answers", name, "pages"), f"{url} is not in the crawl {site.crawl}"
