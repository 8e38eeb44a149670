"""Whether a site has a search of its own. The simulation and the report both ask here."""

from urllib.parse import urlencode

from crawler.crawl import Crawl
from studysite.design.schema import Design
from studysite.design.sites import Site


def has_search(site: Site, crawl: Crawl | None) -> bool:
    """As the study file says, or else whether the crawl met a search box. A site that nobody has seen may have one."""
    if site.search is not None:
        return bool(site.search)
    return crawl is None or bool(crawl.search_forms())


def searches_live(design: Design, site: Site, crawl: Crawl) -> bool:
    """Whether participants on this frozen site may use a search that its snapshot cannot answer."""
    if not any(treatment.search for treatment in design.treatments.values()):
        return False
    if site.search is not None and (not site.search.urls or site.search.resources):
        return False
    searches = [
        f"{form.action.partition('?')[0]}?{urlencode({form.field: ''})}" for form in crawl.search_forms(in_page=False)
    ]
    if not searches:
        return site.search is not None
    from crawler.snapshot.reading import Snapshot  # Imported here, since warcio is slow to load.

    with Snapshot(crawl.path) as snapshot:
        return not all(map(snapshot.find_ignoring_query, searches))
