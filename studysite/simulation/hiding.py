"""Finding the links that a treatment hides. A crawl holds no markup, so the pages are loaded."""

from selectolax.lexbor import SelectolaxError

from analysis.scent.sites import ShownLink
from crawler.errors import UserError
from crawler.markup import Markup
from crawler.regions import REGIONS
from crawler.store import State
from crawler.web.media import HTML, XHTML
from studysite.browsing.site_rules import site_rules
from studysite.design.treatments import Treatment
from studysite.preflight.fetched import Fetched, read_markup
from studysite.preflight.loading import delay_for, load_pages, needs_browser
from studysite.preflight.ways import pages_on_the_way
from studysite.simulation.altered import Fates
from studysite.studies.models import Study
from studysite.studies.pages import SitePages
from studysite.studies.site_passwords import sign_ins

_MAX_PAGES = 60


def load_site(study: Study, name: str, known: SitePages) -> dict[str, Fetched]:
    """Return the site's pages on the way to the answers, and those nearest home. Raises UserError if home fails."""
    assert known.crawl is not None
    design = study.design
    site = design.sites[name]
    crawled = [page.url for page in known.crawl.pages() if page.kind != State.DOCUMENT]
    is_crawled = set(crawled).__contains__
    way = list(filter(is_crawled, pages_on_the_way(site, design.tasks[name].values(), known)))
    urls = list(dict.fromkeys([*way, *crawled]))[: max(_MAX_PAGES, len(way))]
    if known.crawl.spec.snapshot and not needs_browser(known):
        site = site.model_copy(update={"frozen": True})
        design = design.model_copy(update={"sites": design.sites | {name: site}})
    rules = site_rules(design, name, Treatment(browse="site"), sign_ins(study.pk).get(name))

    def load(urls: list[str]) -> dict[str, Fetched]:
        return load_pages(rules, urls, known, 0 if site.frozen else delay_for(known))

    loaded = load(urls[:1])
    if problem := loaded[urls[0]].problem:
        raise UserError(
            f"A treatment hides part of {name}, and only the site's pages can show which links that takes away. "
            f"But {urls[0]} does not load: {problem}. Try again when it does, or use a crawl with a snapshot."
        )
    loaded |= load(urls[1:])
    return {url: page for url, page in loaded.items() if not page.problem and page.media_type in (HTML, XHTML)}


def fates_on(page: Fetched, selectors: list[str], known: SitePages) -> Fates:
    """Return what becomes of the page's links once the `selectors` are hidden. Raises UserError."""
    markup = read_markup(page.url, page.source)
    before = _links(markup, known)
    _unlink(markup, selectors)
    after = _links(read_markup(page.url, markup.tree.html or ""), known)
    return {url: after.get(url) for url, link in before.items() if after.get(url) != link}


def _links(markup: Markup, known: SitePages) -> dict[str, ShownLink]:
    links = [ShownLink(known.page_of(link.url), link.text, REGIONS[link.region]) for link in markup.links]
    return {link.url: link for link in links}


def _unlink(markup: Markup, selectors: list[str]) -> None:
    """Take the address from every link inside what the selectors match."""
    hidden = []
    for selector in selectors:
        try:
            hidden += markup.tree.css(selector)
        except SelectolaxError:
            raise UserError(f"The selector {selector} is beyond what a simulation can read.") from None
    for element in hidden:
        for link in element.css("a[href], area[href]"):
            del link.attrs["href"]
        for frame in element.css("iframe[src], frame[src]"):
            del frame.attrs["src"]
