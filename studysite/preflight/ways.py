"""The pages that lie on the way to a site's answers."""

from collections.abc import Collection

from analysis.paths.ancestors import ancestors
from crawler.crawl import Crawl, Page
from studysite.design.blocks import own_start_page
from studysite.design.sites import Site
from studysite.preflight.answers import answer_pages
from studysite.questions.task import Task
from studysite.studies.pages import SitePages

_MAX_OTHER_PAGES = 5  # for each answer; a well-linked page has hundreds of equally short paths


def _on_other_shortest_paths(crawl: Crawl, answer: Page) -> list[Page]:
    """Those nearest the answer come first."""
    found = [answer]
    for page in found:
        for link in crawl.links_to(page.number):
            source = crawl.page(link.source)
            if source and source.depth == page.depth - 1 and source not in found:
                found.append(source)
            if len(found) > _MAX_OTHER_PAGES:
                return found
    return found


def _way_to(answer: Page, crawl: Crawl, known: SitePages, breadcrumb: list[int]) -> list[str]:
    def find(url: str) -> str | None:
        page = known.find(url)
        return page.url if page else None

    path = crawl.path_from_home(answer)
    crumbs = [page.url for page in map(crawl.page, breadcrumb) if page]
    shortest = [page.url for page in path + _on_other_shortest_paths(crawl, answer)]
    return shortest + ancestors(answer.url, path[0].url, crumbs, find)


def pages_on_the_way(site: Site, tasks: Collection[Task], known: SitePages) -> list[str]:
    """Return the start pages, the answer pages, and those above each answer or on its shortest paths, each once.

    Without a crawl only the first two are known. If the questions name no page, there are none.
    """
    answers = answer_pages(tasks)
    if not answers:
        return []
    starts = [own_start_page(site, task) for task in tasks]
    urls = [site.home, *filter(None, starts), *answers]
    if known.crawl:
        breadcrumbs = known.crawl.breadcrumbs()
        for answer in filter(None, map(known.find, answers)):
            urls += _way_to(answer, known.crawl, known, breadcrumbs.get(answer.number, []))
    return list(dict.fromkeys(known.page_of(url) for url in urls if url in site.scope))
